"""Writers of rule sets, a module a format. They import no Django."""

from rules.exports import discover, json_document, lrx, prolog, spacy_patterns, spreadsheet
from rules.exports.base import Format

FORMATS: dict[str, Format] = {
    module.FORMAT.name: module.FORMAT for module in (json_document, spreadsheet, discover, lrx, spacy_patterns, prolog)
}
