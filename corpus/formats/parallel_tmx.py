"""Reads sentence pairs from a TMX translation memory."""

import re
from collections.abc import Callable, Iterator

from lxml.etree import QName, strip_elements

from corpus.formats.markup import Element, elements, text_of
from corpus.formats.parallel_locales import Locale, locale_or_none
from corpus.formats.sources import Source, refusal

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NAMESPACE = re.compile(r"""xmlns(?::[\w.-]+)?\s*=\s*["']([^"'<>]+)""")
#: These hold the formatting codes of the translated document, not its text.
_CODES = [f"{{*}}{tag}" for tag in ("bpt", "ept", "it", "ph", "ut")]
_BLOCK = re.compile(r"</?(?:br|p|div|li|t[dhr]|h[1-6r])\b", re.IGNORECASE)
_INLINE = re.compile(r"</?(?:[abiu]|em|strong|span|font|su[bp]|wbr)\b|&shy;", re.IGNORECASE)
#: OmegaT writes its codes as text: <g0>…</g0> around words, and <x1/> between them.
_SHORTCUT = re.compile(r"</?[a-z]{1,2}\d{1,3}(/)?>")
#: A noncharacter, which marks where a code stood that parts words.
_GAP = "\ufdd0"
_GAP_BETWEEN_WORDS = re.compile(rf"(?<=[\w.!?…,:;)”»]){_GAP}+(?=[\w(“«¿¡])")


class Memory:
    def __init__(self, source: Source, locales: tuple[Locale, Locale]) -> None:
        self._source, self._locales = source, locales
        self._held: set[Locale] = set()
        self._used: tuple[set[Locale], set[Locale]] = set(), set()

    @property
    def note(self) -> str:
        first, second = (" and ".join(sorted(map(str, used))) for used in self._used)
        return f"{self._source.name}: TMX, {first} to {second}, {self._source.encoding}"

    def pairs(self, skip: Callable[[str, int | None, str], None]) -> Iterator[tuple[str, int | None, str, str]]:
        name, text = self._source.name, self._source.text()
        tags = {f"{{{namespace}}}tu" for namespace in _NAMESPACE.findall(text, 0, 2**16)}
        for unit in elements(name, text, "tu", *tags):
            line, variants = unit.sourceline, list(_variants(unit))
            self._held.update(locale for locale, _ in variants)
            sides = [self._chosen(side, variants, line) for side in (0, 1)]
            for locale, texts in zip(self._locales, sides, strict=True):
                for extra in texts[1:]:
                    skip(name, line, f"the unit has a further text in {locale}: “{extra[:60]}”")
            absent = [locale for locale, texts in zip(self._locales, sides, strict=True) if not texts]
            if others := [(asked, held) for asked in absent for held, _ in variants if held.language == asked.language]:
                skip(name, line, f"the unit has {others[0][1]}, not {others[0][0]}")
            else:
                yield name, line, "".join(sides[0][:1]), "".join(sides[1][:1])
        if missing := [str(locale) for locale, used in zip(self._locales, self._used, strict=True) if not used]:
            held = ", ".join(sorted(map(str, self._held))) or "none"
            raise refusal(name, None, f"it has no text in {' or '.join(missing)}. Its languages are: {held}")

    def _chosen(self, side: int, variants: list[tuple[Locale, str]], line: int | None) -> list[str]:
        """The unit's different texts for that side."""
        asked = self._locales[side]
        closest = asked.closest((variant[0], variant) for variant in variants)
        locales, texts = {locale for locale, _ in closest}, list(dict.fromkeys(text for _, text in closest))
        if len(locales) > 1 and len(texts) > 1:
            names = " and ".join(sorted(map(str, locales)))
            raise refusal(self._source.name, line, f"the unit has {names}. Give one of them in place of {asked}")
        self._used[side].update(locales)
        return texts


def _variants(unit: Element) -> Iterator[tuple[Locale, str]]:
    for code in unit.iter(*_CODES):
        if _parts_words(code):
            code.tail = _GAP + (code.tail or "")
    strip_elements(unit, *_CODES, with_tail=False)
    for variant in unit.iterfind("{*}tuv"):
        text = " ".join(map(text_of, variant.iterfind("{*}seg")))
        text = _SHORTCUT.sub(lambda tag: _GAP * bool(tag[1]), text)
        if _GAP in text:
            text = _GAP_BETWEEN_WORDS.sub(" ", text).replace(_GAP, "")
        if text.strip() and (locale := locale_or_none(variant.get(_XML_LANG) or variant.get("lang") or "")):
            yield locale, text


def _parts_words(code: Element) -> bool:
    """A line break or a placeholder stands between words. Bold or a link may start inside one."""
    content = text_of(code)
    return bool(_BLOCK.search(content)) or (QName(code).localname in ("ph", "ut") and not _INLINE.match(content))
