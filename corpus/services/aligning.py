"""Adds instances to a corpus by tagging words in parallel text with their translations, as a job."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.urls import reverse

from corpus.formats import limits
from corpus.formats.records import Lexeme, Passage, Target, named, parse_words
from corpus.job_access import scope_of
from corpus.models import Corpus, Sense
from corpus.models.parallel import ParallelText
from corpus.services import parallel, storing
from corpus.services.corpora import lock_corpus
from corpus.services.imports import AFTER_IMPORT, Earlier
from corpus.tagging import get_tagger, model_installed
from corpus.tagging.locate import POS_CLASSES
from wsdreview.accounts.models import User
from wsdreview.batches import batches
from wsdreview.errors import ConflictError, InputError
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.models import Job
from wsdreview.jobs.services import submit
from wsdreview.wording import counted
lazy from corpus.alignment import Bitext, Tag, tag_senses
lazy from corpus.formats.completion import completed

MAX_WORDS = 2000


def start_alignment(
    *,
    corpus: Corpus,
    text: ParallelText | parallel.Files,
    words: str | Iterable[str],
    name: str = "",
    split: str = "train",
    induce: bool = False,
    user: User | None = None,
) -> Job:
    """Queue the tagging of a stored text or of files. With a `name`, files are also kept as a text of the corpus."""
    chosen = [word.name for word in _chosen(words)]
    params: dict[str, Any] = {"corpus": corpus.pk, "words": chosen, "split": split, "induce": induce}
    if isinstance(text, ParallelText):
        _check_languages(corpus, text.source_language, text.target_language)
        params |= {"text": text.pk}
    else:
        _check_languages(corpus, *text.languages)
        params |= {"files": asdict(text), "name": name and parallel.clean_name(name)}
    title = f"Tag {', '.join(chosen[:7])}{'…' if len(chosen) > 7 else ''} from parallel text"
    return submit(kind="align", title=title, params=params, user=user, scope=scope_of(corpus))


def _chosen(words: str | Iterable[str]) -> list[Lexeme]:
    chosen = parse_words(words)
    if not 0 < len(chosen) <= MAX_WORDS:
        raise InputError(f"Choose from 1 to {MAX_WORDS:,} words to tag, such as come.v,get.v.")
    for word in chosen:
        if len(word.name.split()) > 1 or len(word.name) > limits.NAME_CHARACTERS:
            raise InputError(
                f"“{word.name[:60]}” is not one word. Put commas between words. A verb includes its phrasal uses."
            )
    return chosen


def _check_languages(corpus: Corpus, source: str, target: str) -> None:
    """An empty corpus takes the text's languages."""
    if not corpus.imports.visible().exists():
        return
    if source != corpus.language:
        raise InputError(f"The sentences of {corpus.name} are in {corpus.language}, not {source}.")
    if corpus.target_language not in ("", target):
        raise InputError(f"The senses of {corpus.name} are translations into {corpus.target_language}, not {target}.")


@dataclass
class Aligned:
    stored: storing.Stored
    languages: tuple[str, str]
    #: The text that this job has stored, if it was asked to.
    text: ParallelText | None
    earlier: Earlier
    repeated: int
    untranslated: int
    report: dict[str, Any]


def run_alignment(attempt: Attempt) -> Aligned:
    corpus = Corpus.objects.filter(pk=attempt.params["corpus"]).first()
    if corpus is None:
        raise ConflictError("The corpus has been deleted.")
    attempt.progress(0, 0, "Reading")
    bitext, digest, text, report = _open(attempt)
    words, earlier = parse_words(attempt.params["words"]), Earlier(corpus)
    tags = tag_senses(bitext, words, progress=lambda share: attempt.progress(round(100 * share), 100, "Aligning"))
    report["notes"] += _notes(bitext.source.language, words, tags, report["notes"])
    tags = _under_corpus_names(corpus, tags)
    new = [tag for tag in tags if not earlier.holding(digest, tag.word)]
    translated = sum(bool(tag.translation) for tag in new)
    passages = _passages(bitext, new, attempt.params["split"])
    stored = storing.store(
        attempt=attempt,
        corpus=corpus,
        passages=completed(passages, get_tagger(bitext.source.language, corpus.tagset)),
        name=f"Parallel text {text.name if text else ''}".strip(),
        digest=digest,
        files=[digest],
        words=[word.name for word in words],
        repeats=earlier.repeats,
        progress=lambda done: attempt.progress(done, translated, "Storing"),
    )
    if text:
        parallel.store_text(attempt, text, bitext.pairs)
    repeated = sum(bool(tag.translation) for tag in tags) - stored.added
    languages = bitext.source.language, bitext.target.language
    return Aligned(stored, languages, text, earlier, repeated, len(new) - stored.added, report)


def _open(attempt: Attempt) -> tuple[Bitext, str, ParallelText | None, dict[str, Any]]:
    if "files" in attempt.params:
        files = parallel.Files(**attempt.params["files"])
        read = files.read()
        draft = parallel.draft_text(attempt, files, read) if attempt.params["name"] else None
        return Bitext(read.pairs, *files.languages), read.digest(), draft, parallel.reading_report(read)
    if text := ParallelText.objects.ready().filter(pk=attempt.params["text"]).first():
        return text.bitext(), text.digest, text, {"skipped": [], "notes": []}
    raise ConflictError("The parallel text has been deleted.")


def _notes(language: str, words: Sequence[Lexeme], tags: Sequence[Tag], read: Sequence[str]) -> list[str]:
    """What to tell of words that gave nothing. If none gave anything, the error also says what was `read`."""
    found, tagged = {tag.word for tag in tags}, {tag.word for tag in tags if tag.translation}
    notes = []
    if absent := [word.name for word in words if word not in found]:
        notes.append(f"Not in the {language} text: {', '.join(absent[:20])}. Give a word's dictionary form.")
    if unlinked := [word.name for word in words if word in found - tagged]:
        notes.append(f"No translation was found for {', '.join(unlinked[:20])}. Aligning needs many sentence pairs.")
    if not tagged:
        raise InputError("\n".join([" ".join(["Nothing was tagged.", *notes]), *read]))
    if not model_installed(language):
        notes.append(
            f"No spaCy model for {language} is installed, so parts of speech were not "
            "told apart, phrasal verbs are less reliable, and features that need tags or a parse are unavailable."
        )
    return notes


def _under_corpus_names(corpus: Corpus, tags: Sequence[Tag]) -> list[Tag]:
    """`come` becomes come.v or come.n as the tagger says, unless the corpus already has a plain `come`."""
    existing = set(corpus.words.visible().filter(pos="").values_list("name", flat=True))
    letters = {word_class: letter for letter, word_class in POS_CLASSES.items()}
    return [
        tag._replace(word=named(tag.word.lemma, letters.get(tag.occurrence.word_class, "")))
        if tag.occurrence.word_class and tag.word.name not in existing
        else tag
        for tag in tags
    ]


def _passages(bitext: Bitext, tags: Sequence[Tag], split: str) -> list[Passage]:
    passages: dict[int, Passage] = {}
    for word, occurrence, translation in tags:
        if translation:
            passage = Passage(occurrence.tokens, [], translation=bitext.pairs[occurrence.pair][1])
            label = translation.lemma[: limits.NAME_CHARACTERS]
            target = Target(word, [label], occurrence.position, split=split, confidence=translation.confidence)
            passages.setdefault(occurrence.pair, passage).targets.append(target)
    return list(passages.values())


def finish_alignment(attempt: Attempt, aligned: Aligned) -> dict[str, Any]:
    stored, (source, target) = aligned.stored, aligned.languages
    corpus, digest = lock_corpus(stored.corpus.pk), stored.description["digest"]
    _check_languages(corpus, source, target)
    if stored.added and len(Earlier(corpus).selections[digest]) != len(aligned.earlier.selections[digest]):
        raise ConflictError("Another job has just tagged the same text. Try again to add whatever is left.")
    storing.publish(stored=stored, language=source)
    Corpus.objects.filter(pk=corpus.pk).update(target_language=target)
    _describe_senses(stored)
    if aligned.text:
        parallel.publish_text(text=aligned.text)
    counts = {"already in the corpus": aligned.repeated, "left out with no clear translation": aligned.untranslated}
    others = [f"{count:,} {what}" for what, count in counts.items() if count]
    result = {
        "corpus": corpus.name,
        "added": stored.added,
        "untranslated": aligned.untranslated,
        "summary": "; ".join([f"Tagged {counted(stored.added, 'occurrence')}", *others]) + ".",
        "url": reverse("corpus", args=[corpus.name]),
        **aligned.report,
        "notes": aligned.report["notes"] + stored.notes,
    }
    if attempt.params["induce"] and stored.added:
        for callback in AFTER_IMPORT:
            result |= callback(Corpus.objects.get(pk=corpus.pk), attempt.job.user, list(stored.words))
    return result


def _describe_senses(stored: storing.Stored) -> None:
    """A sense's label is its translation, which exports and MT scoring still need once someone renames the sense."""
    for ids in batches(stored.senses.values()):
        bare = [sense for sense in Sense.objects.filter(pk__in=ids) if not sense.translations]
        for sense in bare:
            sense.translations = [sense.label]
        Sense.objects.bulk_update(bare, ["translations"])


def discard_alignment(attempt: Attempt) -> None:
    storing.discard(attempt)
    parallel.discard_text(attempt)
