"""Turns paths into the files that they hold, through folders, zip, tar and gzip, and a file's bytes into text."""

import codecs
import gzip
import io
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import chardet

from corpus.formats import limits
from wsdreview.errors import InputError, Problem

Opener = Callable[[], IO[bytes]]

_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"
_TAR_MAGIC = slice(257, 263)
#: Deflate cannot shrink anything by more.
_BEST_RATIO = 1032
_READ_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, tarfile.TarError)
# Python has these codecs too. They are slow, or give half characters that no database stores.
_NOT_FOR_FILES = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7"}
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$)")


def refusal(file: str, line: int | None, reason: str) -> InputError:
    """The error for a fault after which the rest of a file cannot be trusted."""
    return InputError(f"{file} cannot be read.", [Problem(file, line, reason)])


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _READ_ERRORS as error:
        reason = getattr(error, "strerror", None) or f"the archive is damaged or encrypted ({error})"
        raise refusal(name, None, reason) from error


@dataclass
class Source:
    """One file. Its bytes are read when asked for and not kept."""

    name: str
    opener: Opener
    #: The encoding that the user gave. Without one, `text` records the one that it detects.
    encoding: str = ""
    #: Whether it was named itself, rather than found in a folder or zip.
    named: bool = True
    workbook: bool = False

    @classmethod
    def of(cls, name: str, data: bytes, encoding: str = "") -> Source:
        return cls(name, partial(io.BytesIO, data), encoding)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self, size: int = -1) -> bytes:
        with _reading(self.name), self.opener() as file:
            return file.read(size)

    def text(self) -> str:
        """The whole text, with composed accents, without a byte order mark or NUL, and with \\n ending its lines."""
        data = self.read()
        self.encoding = self.encoding or _detect(data)
        if not self.encoding:
            raise refusal(self.name, None, "it is neither text nor xlsx. Save it as one, or give its encoding")
        try:
            if codecs.lookup(self.encoding).name in _NOT_FOR_FILES:
                raise LookupError
            text = data.decode(self.encoding)
        except LookupError:
            raise InputError(f"“{self.encoding}” is not a known encoding. Try utf-8 or windows-1252.") from None
        except ValueError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise refusal(
                self.name, line, f"the text is not {self.encoding}. Correct it, or give its encoding"
            ) from None
        text = text.replace("\ufeff", "").replace("\0", " ").replace("\r\n", "\n").replace("\r", "\n")
        return unicodedata.normalize("NFC", text)

    def lines(self) -> list[str]:
        """Only a line feed or carriage return ends a line: U+2028 and form feeds are text."""
        text = self.text()
        return text.removesuffix("\n").split("\n") if text else []


def lines_of(text: str, file: str = "The file") -> Iterator[str]:
    """Each line with its line feed, one at a time."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        if end - start > limits.LINE_CHARACTERS:
            reason = f"the line is longer than {limits.LINE_CHARACTERS:,} characters"
            raise refusal(file, text.count("\n", 0, start) + 1, reason)
        yield text[start:end]
        start = end


def _nearly_utf8(data: bytes) -> bool:
    """For the sake of one line in another encoding, chardet would choose one that garbles all the others."""
    if data.isascii():
        return False
    text = data.decode(errors="replace")
    return 0 < 10 * text.count("\ufffd") < len(text) - len(text.encode("ascii", "ignore"))


def _detect(data: bytes) -> str:
    if _nearly_utf8(data):
        return "utf-8"
    found = chardet.detect(
        data, max_bytes=len(data) or 1, prefer_superset=True, compat_names=False, exclude_encodings=["utf-7"]
    )
    return found["encoding"] or ""


class _Unpacker:
    """Counts files and bytes as it finds them, so that an archive past a limit is refused before it is held."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.files = self.bytes = 0

    def count(self, name: str, size: int, files: int = 0) -> None:
        self.files += files
        self.bytes += size
        if self.files > limits.FILES:
            raise refusal(name, None, f"there are more than {limits.FILES:,} files. Import them in parts")
        if self.bytes > limits.UNPACKED_BYTES:
            size = limits.UNPACKED_BYTES // limits.MB
            raise refusal(name, None, f"the files hold more than {size} MB when unpacked. Import them in parts")

    def path(self, path: Path) -> Iterator[Source]:
        if not path.is_dir():
            yield from self.file(path.name, path, named=True)
            return
        for found in sorted(path.rglob("*")):
            name = found.relative_to(path).as_posix()
            if found.is_file() and not _HIDDEN.search(name):
                yield from self.file(name, found, named=False)

    def file(self, name: str, path: Path, named: bool) -> Iterator[Source]:
        with _reading(str(path)):
            self.count(name, path.stat().st_size, files=1)
            # A pipe can be read only once.
            opener = (lambda: path.open("rb")) if path.is_file() else self.piped(name, path)
        yield from self.unpack(Source(name, opener, self.encoding, named), 0)

    def piped(self, name: str, path: Path) -> Opener:
        with path.open("rb") as pipe:
            return partial(io.BytesIO, b"".join(self.chunks(name, pipe)))

    def chunks(self, name: str, file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
        while chunk := file.read(limits.MB):
            self.count(name, len(chunk))
            yield chunk

    def unpack(self, source: Source, depth: int) -> Iterator[Source]:
        start = source.read(_TAR_MAGIC.stop)
        opening = self.unzip if start.startswith(_ZIP) else self.gunzip if start.startswith(_GZIP) else None
        opening = opening or (self.untar if start[_TAR_MAGIC] in (b"ustar\0", b"ustar ") and b"\0" in start else None)
        if not opening:
            yield source
        elif depth == limits.ARCHIVE_DEPTH:
            raise refusal(source.name, None, f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
        else:
            with _reading(source.name):
                members = opening(source)
            for member in members:
                yield from [member] if member.workbook else self.unpack(member, depth + 1)

    def gunzip(self, source: Source) -> list[Source]:
        packed = source.read()

        def opener() -> IO[bytes]:
            return gzip.open(io.BytesIO(packed))  # type: ignore[return-value]

        # gzip ends with its size, which spares unpacking a large file. It may be too low, so the rest are measured.
        if limits.UNPACKED_BYTES < (stated := int.from_bytes(packed[-4:], "little")) < _BEST_RATIO * len(packed):
            self.count(f"{source.name} (unless it is cut short)", stated)
        with io.BytesIO(packed) as raw, gzip.open(raw) as file:
            for _ in self.chunks(source.name, file):
                # Unpacking up to the limit takes seconds, so a file that is heading far past it is refused sooner.
                expected = file.tell() * len(packed) // raw.tell()
                if file.tell() > limits.UNPACKED_BYTES // 10 and expected > 4 * limits.UNPACKED_BYTES:
                    self.count(f"{source.name} (judging by its start)", expected)
        return [Source(re.sub(r"(?i)\.gz(ip)?$", "", source.name), opener, self.encoding, source.named)]

    def untar(self, source: Source) -> list[Source]:
        """Its bytes are counted already. Links and sparse files, which hold none of their own, are left out."""
        members = []
        with source.opener() as file, tarfile.open(fileobj=file, mode="r|", errors="replace") as archive:
            for info in archive:
                self.count(source.name, 0, files=1)
                held = info.isfile() and not info.issparse() and not _HIDDEN.search(info.name)
                if content := held and archive.extractfile(info):
                    members.append(Source(info.name, partial(io.BytesIO, content.read()), self.encoding, named=False))
        return sorted(members, key=lambda member: member.name)

    def unzip(self, source: Source) -> list[Source]:
        packed = source.read()
        # Listing a zip's members costs far more than counting their signatures, of which nested zips add a few.
        if packed.count(b"PK\x01\x02") > 2 * limits.FILES:
            self.count(source.name, 0, files=limits.FILES + 1)
        archive = zipfile.ZipFile(io.BytesIO(packed))
        members = [info for info in archive.infolist() if not info.is_dir() and not _HIDDEN.search(info.filename)]
        self.count(source.name, sum(info.file_size for info in members), files=len(members))
        if "xl/workbook.xml" in archive.namelist():
            source.workbook = True
            return [source]
        if {"content.xml", "mimetype"} <= set(archive.namelist()) and source.named:
            raise refusal(source.name, None, "it is an OpenDocument file. Save it as xlsx or CSV")
        # Python bounds what it unpacks at a time for these two methods only.
        if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in members):
            raise refusal(source.name, None, "the zip uses an unusual compression method. Zip it again with deflate")
        members.sort(key=lambda info: info.filename)
        return [Source(info.filename, partial(_member, archive, info), self.encoding, named=False) for info in members]


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    with archive.open(info) as file:
        return io.BytesIO(file.read(info.file_size + 1))


def open_sources(paths: Iterable[str | Path], encoding: str = "") -> list[Source]:
    """Every file that the paths hold, leaving out hidden ones."""
    unpacker = _Unpacker(encoding)
    return [source for path in paths for source in unpacker.path(Path(path))]


def open_source(path: str | Path, encoding: str = "") -> Source:
    """The one file at the path, which may be zipped or gzipped."""
    sources = open_sources([path], encoding)
    if len(sources) != 1:
        raise InputError(f"Expected one file in {Path(path).resolve().name}, but it holds {len(sources)}.")
    return sources[0]
