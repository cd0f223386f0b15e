"""All of SemCor from its preview to its deletion."""

import os
from functools import partial

from django.db import connection

from benchmarks.corpora import build_semcor
from benchmarks.harness import data_folder, report, run, seconds
from benchmarks.sites import command_apart, start_site


def main() -> None:
    start_site()
    from corpus.naming import corpus_named
    from corpus.services.corpora import delete_corpus
    from corpus.services.previews import preview
    from corpus.services.splits import put_dev_back, set_dev_aside

    report("Preview all of SemCor", seconds(partial(preview, paths=[data_folder() / "semcor3.zip"])), "s")
    # Copying a database's file releases every lock that this process has on it, so no connection may be open.
    connection.close()
    imported, induced = build_semcor(**os.environ)
    report("Instances", imported.result["added"], "", at_least=234_136)
    report(f"Rules, from {induced.result['trees']:,} trees", induced.result["rules"], "", at_least=100_000)
    for name, finished in {
        "`import_corpus`, with parsing": imported,
        "`induce`, in one process": induced,
        "`export_corpus`": command_apart("export_corpus", "semcor", "--output", os.devnull),
        "`export_rules`": command_apart("export_rules", "semcor", "--output", os.devnull),
    }.items():
        report(name, finished.seconds, "s")
        report("… peak memory", finished.megabytes, "MB", at_most=1024)
    corpus = corpus_named("semcor")
    report("Set a dev split aside", seconds(partial(set_dev_aside, corpus=corpus)), "s")
    report("Put it back", seconds(partial(put_dev_back, corpus=corpus)), "s")
    report("Delete the corpus", seconds(partial(delete_corpus, corpus=corpus, typed_name=corpus.name)), "s")


if __name__ == "__main__":
    run(main)
