"""Tagging from parallel text, the aligner's growth with its input, and the SMT baseline."""

import random
import time
import tracemalloc

from benchmarks.corpora import VERBS
from benchmarks.harness import data_folder, report, run, seconds
from benchmarks.sites import command_apart, start_site
from corpus.alignment import Bitext
from corpus.alignment.aligner import Aligner, Sentences, warm_up
from corpus.formats.parallel import read_parallel
from corpus.formats.sources import open_sources
from evaluation.smt import Translator


def tag_tatoeba() -> None:
    files = [str(path) for path in sorted((data_folder() / "parallel-en-pt").glob("tatoeba*"))]
    arguments = ["align", "tatoeba", *files, "--from", "en", "--to", "pt", "--words", VERBS]
    result, took, megabytes = command_apart(*arguments)
    report("`align`, seven verbs in 13,222 Tatoeba pairs", took, "s")
    report("… instances tagged", result["added"], "", at_least=1300)
    report("… peak memory", megabytes, "MB")


def enlarged(sentences: Sentences, times: int) -> Sentences:
    """Copies in which half of the rarer words are new, as they would be in more text."""
    counts, rng = sentences.frequencies(), random.Random(0)
    rare = {word for word, count in counts.items() if count < 100}
    return Sentences(
        [f"{copy}{word}" if word in rare and rng.random() < 0.5 else word for word in sentence]
        for copy in range(times)
        for sentence in sentences
    )


def train(source: Sentences, target: Sentences) -> tuple[float, float]:
    """Seconds and megabytes. Nearly all the time is spent in compiled code, which tracing does not slow."""
    tracemalloc.start()
    took = seconds(lambda: Aligner(source, target))
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return took, peak


def aligner_growth() -> None:
    pairs = read_parallel(open_sources([data_folder() / "parallel-en-pt"]), ("en", "pt")).pairs
    text = Bitext(pairs, "en", "pt")
    small, large = (train(enlarged(text.source.lemmas, n), enlarged(text.target.lemmas, n)) for n in (1, 10))
    for count, (took, memory) in ((len(pairs), small), (10 * len(pairs), large)):
        report(f"training the aligner in both directions, {count:,} pairs", took, "s")
        report("its memory", memory, "MB")
    report("growth of time at 10 times the pairs", large[0] / small[0], "×", at_most=15)
    report("growth of memory", large[1] / small[1], "×", at_most=10)


def smt() -> None:
    pairs = read_parallel(open_sources([data_folder() / "parallel-zh-en"]), ("zh", "en")).pairs
    start = time.perf_counter()
    translator = Translator(Bitext(pairs[:-300], "zh", "en"))
    report(f"segmenting and training SMT, {len(pairs) - 300:,} Chinese-English pairs", time.perf_counter() - start, "s")
    took = seconds(lambda: [translator.translate(sentence) for sentence, _ in pairs[-300:]])
    report("decoding news", 300 / took, "sentences/s")


def main() -> None:
    start_site()
    warm_up()
    tag_tatoeba()
    aligner_growth()
    smt()


if __name__ == "__main__":
    run(main)
