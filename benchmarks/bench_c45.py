"""C4.5 against Weka's J48, both warm, growing and pruning the same ARFF tables. It needs a JDK and `weka.jar`."""

import os
import random
import shutil
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.corpora import VERBS
from benchmarks.harness import data_folder, peak_mb, report, run, scratch_folder
from corpus.features import SETTINGS
from corpus.formats.arff import write_arff
from corpus.formats.completion import completed
from corpus.formats.nominal import Attribute, NominalTable
from corpus.formats.reading import Reading
from corpus.table import Column, Table, extract
from corpus.tagging import get_tagger
from corpus.tokens import Tokens
from rules.engine.c45 import warm_up
from rules.engine.c45.tables import fit, load_table
from rules.engine.study import Lesson

WEKA = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
LARGE, WIDE = "200,000 rows of 4 tags", "wide.arff"
GOALS = {"200 rows": 3, "2,400 to 4,300 rows": 6, LARGE: 10}

Example = tuple[Tokens, int, str]


def examples_by_word(path: Path) -> dict[str, list[Example]]:
    reading, words = Reading([path]), defaultdict(list)
    passages = [passage for _, passage in reading.passages()]
    for passage in completed(passages, get_tagger(reading.language, reading.tagset, model="")):
        for target in passage.targets:
            if target.senses and target.position is not None:
                words[target.word.name].append((passage.tokens, target.position, target.senses[0]))
    return words


def write_table(path: Path, examples: list[Example], features: list[str], min_count: int) -> Path:
    """The table that the study gives C4.5."""
    columns, size = extract([example[:2] for example in examples], features), len(examples)
    table = Table(columns, Column.of([sense] for *_, sense in examples), Column.of([["train"]] * size), np.arange(size))
    lesson = Lesson(table, min_sense_count=3)
    attributes = [Attribute(*feature[:3]) for feature in lesson.features(features, min_count)]
    nominal = NominalTable(attributes, Attribute("sense", lesson.senses, lesson.labels))
    with path.open("w", encoding="utf-8") as file:
        file.writelines(write_arff(path.stem, nominal))
    return path


def write_tables(folder: Path) -> dict[tuple[str, int], list[Path]]:
    """The tables of each size and value filter."""
    semcor, sample = examples_by_word(data_folder() / "semcor3.zip"), random.Random(0).sample
    paper, thousands, _ = GOALS
    words = {
        paper: {verb: sample(semcor[verb], 200) for verb in VERBS.split(",")},
        thousands: examples_by_word(data_folder() / "line-hard-interest"),
    }
    tables = {
        (size, count): [
            write_table(folder / f"{word}-{setting}-{count}.arff", examples, SETTINGS[setting], count)
            for word, examples in words[size].items()
            for setting in ("S1", "S3", "S5")
        ]
        for size in words
        for count in (1, 3)
    }
    # No word is this frequent, so the class is WordNet's lexicographer file, the 2:30 in come%2:30:01::.
    everything = [(tokens, at, sense.partition("%")[2][:4]) for found in semcor.values() for tokens, at, sense in found]
    rows = sample(everything, 200_000)
    write_table(folder / WIDE, rows, SETTINGS["S1"], 3)
    # J48 sets aside room for every row under every value. With more features than these it runs out of 4 GB.
    tags = ["pbwl_1", "pbwl_2", "pbwr_1", "pbwr_2"]
    return tables | {(LARGE, 1): [write_table(folder / "narrow.arff", rows, tags, 1)]}


def fastest(path: Path) -> float:
    table, times = load_table(path), list[float]()
    while sum(times) < 0.1:
        times.append(fit(table, 0.25)[1])
    return min(times)


def main() -> None:
    if not WEKA.is_file() or not shutil.which("javac"):
        sys.exit("This needs a JDK and Weka (Debian: default-jdk-headless and weka). WEKA_JAR names another weka.jar.")
    # Reading the corpora is no part of the memory measured below.
    folder = scratch_folder()
    with ProcessPoolExecutor(1) as pool:
        groups = pool.submit(write_tables, folder).result()
    paths = [path for tables in groups.values() for path in tables]
    command = ["java", "-Xmx4g", "-Dfile.encoding=UTF-8", "-cp", WEKA, Path(__file__).with_name("TimeJ48.java"), *paths]
    weka = dict(zip(paths, map(float, subprocess.check_output(list(map(str, command))).split()), strict=True))
    warm_up()
    ours = {path: fastest(path) for path in paths}
    for (size, count), tables in groups.items():
        name, own, theirs = f"{size}, N={count}", sum(map(ours.__getitem__, tables)), sum(map(weka.__getitem__, tables))
        report(f"C4.5 fit, {name}", 1000 * own / len(tables), "ms")
        report(f"Speed against J48, {name}", theirs / own, "×", at_least=GOALS[size])
        if len(tables) > 1:
            report(f"… on the least favourable of {len(tables)} tables", min(weka[at] / ours[at] for at in tables), "×")
    report("C4.5 fit, 200,000 rows of S1's 20 features, N=3, which J48 cannot fit", fastest(folder / WIDE), "s")
    report("Peak memory, reading and fitting that table", peak_mb(), "MB", at_most=500)


if __name__ == "__main__":
    run(main)
