"""Builds small corpora and rules without a tagger or a learner."""

from django.db.models import F

from corpus.columns import load_table
from corpus.models import Import, Instance, Sense, Sentence, Word
from corpus.tokens import Tokens
from rules.engine.conditions import features_of
from rules.engine.notation import parse_rule
from rules.services.catalogue import build_rule
from rules.services.stamps import restamp
from wsdreview.accounts.models import User

PASSWORD = "correct horse battery"

COME = [
    *[
        (f"{who}/PRP *come/VB back/RB {when}/NN", "voltar")
        for who in ("i", "we", "they")
        for when in ("today", "monday")
    ],
    ("you/PRP *come/VB back/RB home/NN", "regressar"),
    *[(f"{who}/PRP *come/VB here/RB {when}/NN", "vir") for who in ("i", "we", "you") for when in ("today", "friday")],
    *[(f"{who}/PRP *come/VB in/RP", "entrar") for who in ("i", "we", "you", "they")],
    ("they/PRP *come/VB home/NN", "voltar"),
    ("letters/NNS *come/VB in/IN envelopes/NNS", "vir"),
    ("*come/VB with/IN us/PRP", "vir"),
]


def make_user(name, **fields):
    return User.objects.create_user(name, password=PASSWORD, **fields)


def tagged(text):
    """The tokens and target position of "we/PRP *come/VB back": each lemma is its form, and * marks the target."""
    words = text.split()
    target = next(index for index, word in enumerate(words) if word.startswith("*"))
    parts = [word.removeprefix("*").partition("/") for word in words]
    forms = [form for form, _, _ in parts]
    return Tokens(" ".join(forms), forms, forms, [tag for _, _, tag in parts], tagset="penn"), target


def add_word(corpus, name, rows):
    """Add instances, each (text for `tagged`, "sense" or "one;other"[, split]), and return the word."""
    lemma, _, pos = name.partition(".")
    word, _ = Word.objects.get_or_create(corpus=corpus, name=name, lemma=lemma, pos=pos)
    upload = {"corpus": corpus, "name": "test", "digest": str(Import.objects.count()), "done": True}
    for text, labels, *split in rows:
        source, _ = Import.objects.get_or_create(**upload, split="test" if split == ["test"] else "train")
        tokens, target = tagged(text)
        senses = [Sense.objects.get_or_create(word=word, label=label)[0] for label in labels.split(";") if label]
        Instance.objects.create(
            source=source,
            word=word,
            sentence=Sentence.objects.create(source=source, **vars(tokens)),
            position=target,
            sense_ids=[sense.pk for sense in senses],
            split=split[0] if split else "train",
        )
    Word.objects.filter(pk=word.pk).update(size=F("size") + len(rows), revision=F("revision") + 1)
    word.refresh_from_db()
    return word


def add_rule(word, text, **fields):
    """Store a rule given in the paper's notation. It is selected unless `fields` say otherwise."""
    conditions, label = parse_rule(text)
    rule = build_rule(word, conditions, word.senses.get(label=label), load_table(word, features_of(conditions)))
    for name, value in {"passes_evidence": True, **fields}.items():
        setattr(rule, name, value)
    rule.save()
    restamp([word.pk])
    rule.refresh_from_db()
    return rule
