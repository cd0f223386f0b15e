"""What an input may not exceed. docs/limits.md states the same figures."""

MB = 2**20

#: The files of one upload or command, once archives are unpacked.
UNPACKED_BYTES = 500 * MB
FILES = 20_000
#: A zip of gzipped files has a depth of two.
ARCHIVE_DEPTH = 3
#: A line of a table, of CoNLL-U, of JSON Lines or of a key.
LINE_CHARACTERS = 2_000_000
XML_DEPTH = 64
#: The elements inside one instance, sentence or translation unit.
XML_PARTS = 100_000
#: The text of an entity that a file defines for itself.
ENTITY_CHARACTERS = 100
SENTENCE_CHARACTERS = 10_000
SENTENCE_TOKENS = 2_000
#: A sentence's translation, or the text on either side of it.
CONTEXT_CHARACTERS = 100_000
#: A word, a sense or an id.
NAME_CHARACTERS = 200
SENSES_AN_INSTANCE = 50
TABLE_COLUMNS = 1_000
#: Reading stops at this many bad rows: the file is probably not what it was taken for.
PROBLEMS = 10_000
