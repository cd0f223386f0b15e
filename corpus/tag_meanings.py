"""What the tags of each supported tagset stand for, in a few words."""


def _meanings(listed: str) -> dict[str, str]:
    return dict(entry.strip().split(" ", 1) for entry in listed.replace("\n", ";").split(";") if entry.strip())


_PENN = """
    cc coordinating conjunction; cd number; dt determiner; ex existential “there”; fw foreign word
    in preposition or subordinating conjunction; jj adjective; jjr comparative adjective; jjs superlative adjective
    ls list marker; md modal verb; nn singular or mass noun; nns plural noun; nnp proper noun; np proper noun
    nnps plural proper noun; nps plural proper noun; pdt predeterminer; pos possessive ending; prp personal pronoun
    prp$ possessive pronoun; rb adverb; rbr comparative adverb; rbs superlative adverb; rp particle; sym symbol
    to the word “to”; uh interjection; vb verb, base form; vbd verb, past tense; vbg verb, -ing form
    vbn verb, past participle; vbp verb, present tense; vbz verb, present tense in -s; wdt wh-determiner
    wp wh-pronoun; wp$ possessive wh-pronoun; wrb wh-adverb; afx affix; add web or email address; gw part of a word
    xx unknown word; hyph hyphen; nfp stray punctuation; . end of sentence; , comma; : colon, semicolon or dash
    `` opening quotation mark; '' closing quotation mark; " quotation mark; ( opening bracket; ) closing bracket
    -lrb- opening bracket; -rrb- closing bracket; $ currency sign; # number sign
"""
_UD = """
    adj adjective; adp preposition or postposition; adv adverb; aux auxiliary verb; cconj coordinating conjunction
    det determiner; intj interjection; noun common noun; num number; part particle; pron pronoun; propn proper noun
    punct punctuation; sconj subordinating conjunction; sym symbol; verb main verb; x unclassified word
"""
_PKU = """
    a adjective; ad adjective used as an adverb; ag adjective morpheme; an adjective used as a noun
    b attribute-only adjective; c conjunction; d adverb; dg adverb morpheme; e interjection; f word of direction
    g morpheme; h prefix; i idiom; j abbreviation; k suffix; l set phrase; m number; n noun; ng noun morpheme
    nr personal name; ns place name; nt organisation's name; nx foreign letters; nz other proper noun
    o sound word; p preposition; q measure word; r pronoun; s word of place; t word of time; tg time morpheme
    u auxiliary particle; v verb; vd verb used as an adverb; vg verb morpheme; vn verb used as a noun
    w punctuation; x character that is no morpheme; y sentence-final particle; z descriptive word
"""
_CTB = """
    ad adverb; as aspect marker; ba 把 before an object; cc coordinating conjunction; cd number
    cs subordinating conjunction; dec 的 ending a relative clause; deg possessive 的; der 得 before a result
    dev 地 before a verb; dt determiner; etc 等 ending a list; fw foreign word; ij interjection; jj noun modifier
    lb 被 with an agent; lc word of location; m measure word; msp other particle; nn common noun; nr proper noun
    nt noun of time; od ordinal number; on sound word; p preposition; pn pronoun; pu punctuation
    sb 被 without an agent; sp sentence-final particle; url web address; va adjective as a predicate; vc copula 是
    ve 有 as the main verb; vv verb
"""

#: Tagset, then lower-case tag.
TAG_MEANINGS = {"penn": _meanings(_PENN), "ud": _meanings(_UD), "pku": _meanings(_PKU), "ctb": _meanings(_CTB)}


def tag_meaning(value: str, tagset: str) -> str:
    """Of a tag, or of a run of tags in which "_" is the target. Empty unless every tag is known."""
    known = TAG_MEANINGS.get(tagset, {})
    meanings = ["the word" if tag == "_" and " " in value else known.get(tag, "") for tag in value.split()]
    return " + ".join(meanings) if all(meanings) else ""
