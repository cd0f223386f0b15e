"""Reads XML as corpora have it: many roots, bare ampersands, entities from a DTD, SGML's unquoted attributes.

The text is repaired and then parsed strictly, because lxml's own recovery drops text silently. The DTD is cut out
before parsing, so the parser has no entity to expand and no outside file to read.
"""

import html.entities
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from lxml import etree

from corpus.formats import limits
from corpus.formats.sources import refusal

type Element = etree._Element

_CHUNK = 2**16
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PROLOGUE = re.compile(r"<\?xml\s[^<>]*>|<!DOCTYPE[^\[<>]*+(?:\[(?s:.*?)(?:\]\s*>|\Z)|>)", re.IGNORECASE)
_ENTITY = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"<]*)"|'([^'<]*)')""")
_SUSPECT = re.compile(
    r"<!\[CDATA\[(?s:.*?)(?:\]\]>|\Z)|<!--(?s:.*?)(?:-->|\Z)"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:(#?[\w.-]{1,40});)?|<(?![A-Za-z_/!?])"
)
_UNQUOTED_TAG = re.compile(r"""<[A-Za-z][\w:-]*+(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'))*+\s++[\w:-]++=[^"'][^<>]*+>""")
_ATTRIBUTE = re.compile(r"""=("[^"]*"|'[^']*')|=([^\s>]+)""")


def without_controls(text: str) -> str:
    """The text with a space for each character that XML cannot hold."""
    return _CONTROL.sub(" ", text)


def _repaired(name: str, text: str) -> str:
    own: dict[str, str] = {}

    def cut_prologue(match: re.Match[str]) -> str:
        for entity, double, single in _ENTITY.findall(match[0]):
            value = html.unescape(double or single)
            if len(value) > limits.ENTITY_CHARACTERS or re.search(r"&[\w.-]+;", value):
                reason = f"the entity &{entity}; holds other entities or over {limits.ENTITY_CHARACTERS} characters"
                raise refusal(name, text.count("\n", 0, match.start()) + 1, reason)
            own[entity] = value
        return "\n" * match[0].count("\n")

    room = limits.UNPACKED_BYTES // 10

    def mend(match: re.Match[str]) -> str:
        nonlocal room
        found, entity = match[0], match[1]
        if found.startswith("<!"):
            return found
        if entity:
            known = html.unescape(found) if entity[0] == "#" else html.entities.html5.get(f"{entity};", found)
            found = own.get(entity, known).replace("\n", " ")
            if (room := room - len(own.get(entity, ""))) < 0:
                raise refusal(name, None, "its entities expand to too much text")
        return escape(found, {'"': "&quot;", "'": "&apos;"})

    def quote(tag: re.Match[str]) -> str:
        return _ATTRIBUTE.sub(lambda value: value[0] if value[1] else f'="{value[2]}"', tag[0])

    text = _SUSPECT.sub(mend, _PROLOGUE.sub(cut_prologue, text))
    return without_controls(_UNQUOTED_TAG.sub(quote, text))


def _events(name: str, text: str) -> Iterator[tuple[str, Element]]:
    parser = etree.XMLPullParser(
        ("start", "end"), resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        parser.feed("<file>")
        for start in range(0, len(text), _CHUNK):
            try:
                parser.feed(text[start : start + _CHUNK])
            finally:
                yield from parser.read_events()
        parser.feed("</file>")
        parser.close()
    except etree.XMLSyntaxError as error:
        reason = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        if reason.endswith(" and file"):
            reason = "it ends before its elements are closed"
        raise refusal(name, error.lineno or None, f"the XML is broken: {reason}") from None
    yield from parser.read_events()


def elements(name: str, text: str, *tags: str) -> Iterator[Element]:
    """Each element with one of the tags, once it is complete, with its ancestors' attributes still in reach.

    An element is emptied when the next is asked for, so the tree stays small.
    """
    depth, outer, parts = -1, None, 0
    for event, element in _events(name, _repaired(name, text)):
        if event == "start":
            depth, parts = depth + 1, parts + 1
            if outer is None:
                outer, parts = element if element.tag in tags else None, 0
            if depth > limits.XML_DEPTH:
                raise refusal(name, element.sourceline, f"elements are nested more than {limits.XML_DEPTH} deep")
            if parts > limits.XML_PARTS:
                raise refusal(name, element.sourceline, f"one entry has more than {limits.XML_PARTS:,} elements")
            continue
        depth -= 1
        if outer is None or element is outer or element.tag in tags:
            if outer is not None:
                yield element
            element.clear()
            if outer is None or element is outer:
                outer = None
                while element.getprevious() is not None:
                    del element.getparent()[0]


def text_of(element: Element) -> str:
    """All the text inside the element, with single spaces."""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def inherited(element: Element, attribute: str) -> str:
    """The attribute's value on the nearest ancestor that has it."""
    return next((value for above in element.iterancestors() if (value := above.get(attribute))), "").strip()
