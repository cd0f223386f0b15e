"""Import beside spaCy alone, growth at ten times the input, and export."""

import tracemalloc
from collections import deque
from functools import partial
from pathlib import Path

from benchmarks.harness import cpu_seconds, data_folder, report, run, scratch_folder
from benchmarks.sites import command, start_site
from corpus.formats.rows import csv_lines
from corpus.tagging import configured_model
from corpus.tagging.text import WORD

SENTENCES = 5_000


def raw_table(sentences: list[str]) -> Path:
    """Each sentence with one of its words as an unmarked target, so that the import has to find it."""
    rows = [["sentence", "word", "sense"]]
    for number, sentence in enumerate(sentences):
        rows.append([sentence, max(WORD.findall(sentence.lower()), key=len), f"sense {number % 3}"])
    path = scratch_folder() / "sentences.csv"
    path.write_text("".join(csv_lines(rows)), encoding="utf-8")
    return path


def load(name: str, path: Path) -> None:
    command("import_corpus", name, path, "--skip-invalid")


def export(name: str, format: str) -> None:
    from corpus.naming import corpus_named
    from corpus.services.exports import Selection, export_corpus

    deque(export_corpus(selection=Selection(corpus_named(name)), format=format, together=True).chunks, 0)


def main() -> None:
    import spacy

    start_site()
    folder = data_folder() / "parallel-en-pt"
    short = (folder / "tatoeba-test-v2021-08-07.eng").read_text("utf-8").splitlines()
    news = (folder / "newstest2019-src.eng.txt").read_text("utf-8").splitlines()
    short = short[:: len(short) // SENTENCES][:SENTENCES]
    load("warm", raw_table(news[:50]))
    tenth = cpu_seconds(partial(load, "tenth", raw_table(short[::10])))
    taken = {}
    for name, sentences in (("short", short), ("news", news)):
        taken[name] = cpu_seconds(partial(load, name, raw_table(sentences)))
        report(f"Import, {name} sentences", len(sentences) / taken[name], "sentences/s")
        for what, disabled in (("its whole pipeline", []), ("only the components that an import runs", ["ner"])):
            # A pipeline is faster on words that it has met, so each gets the warm-up that the import had and no more.
            nlp = spacy.load(configured_model("en"), exclude=disabled)
            deque(nlp.pipe(news[:50] + short[::10]), 0)
            alone = cpu_seconds(partial(deque, nlp.pipe(sentences), 0))
            report(f"… against spaCy with {what}", 100 * alone / taken[name], "%", at_least=None if disabled else 80)
    report("Import, ten times the input", taken["short"] / tenth, "×", at_most=12)
    for format in ("jsonl", "csv", "conllu", "senseval", "arff"):
        small, large = (cpu_seconds(partial(export, n, format), 3) for n in ("tenth", "short"))
        report(f"Export as {format}", SENTENCES / large, "instances/s")
        report("… ten times the input", large / small, "×", at_most=12)
    tracemalloc.start()
    export("short", "jsonl")
    report(f"Memory to export {SENTENCES:,} instances", tracemalloc.get_traced_memory()[1] / 2**20, "MB")


if __name__ == "__main__":
    run(main)
