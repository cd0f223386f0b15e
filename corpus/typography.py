"""Shows text that a corpus gives with a space after every token, as SemCor and Senseval do, as it would be printed.

Stored text keeps those spaces, because taggers read them and exports must give the file's own tokens.
"""

import re

from corpus.tokens import Tokens

_QUOTES = {"``": "“", "''": "”", "`": "‘"}
_OPENING = {"“", "‘", "(", "[", "$"}
# French puts a space before ? ! ; and :, so those are joined only in text that is plainly tokenised.
_PLAINLY = {".", ",", *_QUOTES}
_JOINT = re.compile(r"(?<=[\w.])_(?=\w)")
_CLOSING = re.compile(r"[.,;:!?%)\]”’']|n['’]t|['’](?:s|m|d|re|ve|ll)", re.IGNORECASE)


def printed(tokens: Tokens) -> tuple[list[str], list[bool]]:
    """The forms to show, and whether a space follows each."""
    forms = tokens.forms
    if _PLAINLY.isdisjoint(forms) or tokens.text != " ".join(forms):
        return forms, tokens.spaces()
    forms = [_QUOTES.get(form) or _JOINT.sub(" ", form) for form in forms]
    pairs = zip(forms, [*forms[1:], "."], strict=True)
    return forms, [not (form in _OPENING or _CLOSING.fullmatch(following)) for form, following in pairs]


def printed_text(text: str) -> str:
    forms = text.split(" ")
    if _PLAINLY.isdisjoint(forms):
        return text
    return "".join(form + " " * spaced for form, spaced in zip(*printed(Tokens(text, forms)), strict=True))
