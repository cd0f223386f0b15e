"""Languages with their variants, as options, TMX files, headings and file names spell them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from corpus.tagging import language_code
from wsdreview.errors import InputError

_CHINESE_SCRIPTS = {"CN": "Hans", "SG": "Hans", "TW": "Hant", "HK": "Hant", "MO": "Hant"}
_IN_FILE_NAME = re.compile(
    r"([^\W\d_]+)(?:[-_](?i:Han[st]|Latn|Cyrl)(?![A-Za-z]))?(?:[-_](?:[A-Z]{2}(?![A-Za-z])|[a-z]{2}(?=\.|$)))?"
)


class Locale(NamedTuple):
    language: str
    script: str = ""
    region: str = ""

    @classmethod
    def of(cls, name: str) -> Locale:
        subtags = re.split(r"[-_]", name.strip())[1:]
        script = next((tag.title() for tag in subtags if re.fullmatch(r"[A-Za-z]{4}", tag)), "")
        region = next((tag.upper() for tag in subtags if re.fullmatch(r"[A-Za-z]{2}|[0-9]{3}", tag)), "")
        return cls(language_code(name), script, region)

    def __str__(self) -> str:
        return "-".join(filter(None, self))

    @property
    def _variant(self) -> tuple[str, str]:
        implied = _CHINESE_SCRIPTS.get(self.region, "") if self.language == "zh" else ""
        return self.script or implied, self.region

    def closest[T](self, offered: Iterable[tuple[Locale, T]]) -> list[T]:
        """What is offered in the locales that suit this one best. Another script or region never suits."""
        suiting = [(fit, item) for locale, item in offered if (fit := _fit(self, locale))]
        best = max((fit for fit, _ in suiting), default=0)
        return [item for fit, item in suiting if fit == best]

    def accepts(self, other: Locale) -> bool:
        return bool(_fit(self, other))


@lru_cache(maxsize=256)
def _fit(asked: Locale, offered: Locale) -> int:
    stated = [mine == theirs for mine, theirs in zip(asked._variant, offered._variant, strict=True) if mine and theirs]
    if asked.language != offered.language or not all(stated):
        return 0
    return 1 + len(stated) + (asked == offered)


@lru_cache(maxsize=256)
def locale_or_none(name: str) -> Locale | None:
    try:
        return Locale.of(name)
    except InputError:
        return None


def file_language(name: str, languages: tuple[str, str]) -> tuple[str, Locale] | None:
    """("news..txt", en) for news.eng.txt: the name without its last mention of either language, and that locale."""
    for word in reversed(list(re.finditer(r"[^\W\d_]+", name))):
        if not ((part := _IN_FILE_NAME.match(name, word.start())) and (bare := locale_or_none(word[0]))):
            continue
        # The last part of pt-PT is a region, not a language.
        repeated = name[: word.start()].lower().endswith((f"{bare}-", f"{bare}_"))
        if bare.language in languages and not repeated:
            return name[: part.start()] + name[part.end() :], Locale.of(part[0])
    return None
