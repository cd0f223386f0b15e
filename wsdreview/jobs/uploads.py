"""Uploaded files on their way to a worker."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.db.models.functions import Now

from wsdreview.accounts.models import User
from wsdreview.errors import InputError
from wsdreview.jobs.models import Upload, UploadChunk
from wsdreview.jobs.services import storable
from wsdreview.refusals import upload_too_large

CHUNK_BYTES = 2**20
#: A failed job can be tried again for this long.
KEPT_FOR = timedelta(days=7)


def store_upload(file: File, user: User | None = None, scope: str = "") -> Upload:
    """Store the file a chunk at a time. Call it outside a transaction, so that other writers get their turn."""
    name = _plain_name(file.name or "")
    if file.size > settings.MAX_UPLOAD_BYTES:
        raise upload_too_large()
    upload = Upload.objects.create(name=name, size=file.size, user=user, scope=scope)
    file.seek(0)
    while data := file.read(CHUNK_BYTES):
        UploadChunk.objects.create(upload=upload, data=data)
    return upload


@contextmanager
def materialise(upload_ids: Sequence[int]) -> Iterator[list[Path]]:
    """The uploads as temporary files under their own names, in one folder unless two share a name."""
    uploads = Upload.objects.in_bulk(upload_ids)
    if set(upload_ids) - uploads.keys():
        raise InputError(f"Uploaded files are kept for {KEPT_FOR.days} days, and these are gone. Upload them again.")
    with TemporaryDirectory(prefix="wsdreview-upload-") as folder:
        yield [_write(uploads[upload_id], Path(folder)) for upload_id in upload_ids]


def delete_old_uploads() -> None:
    for upload in Upload.objects.filter(created__lt=Now() - KEPT_FOR):
        upload.delete()


def _plain_name(name: str) -> str:
    """The last part of the path, short enough for any file system and with its extension kept."""
    last = storable(PureWindowsPath(name).name[-255:]).encode()[-240:].decode(errors="ignore")
    return last if last.strip(".") else "upload"


def _write(upload: Upload, folder: Path) -> Path:
    path = folder / upload.name
    if path.exists():
        path = folder / f"upload-{upload.pk}" / upload.name
        path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        for chunk_id in upload.chunks.order_by("pk").values_list("pk", flat=True):
            file.write(UploadChunk.objects.get(pk=chunk_id).data)
    return path
