"""All of SemCor: preview, import and export."""

from functools import partial

from benchmarks.bench_import import export, load
from benchmarks.harness import data_folder, peak_mb, report, seconds, start_site


def main() -> None:
    start_site()
    from corpus.models import Instance
    from corpus.services.summaries import preview

    path = data_folder() / "semcor3.zip"
    report("Preview all of SemCor", seconds(partial(preview, paths=[path])), "s")
    report("Import all of SemCor", seconds(partial(load, "semcor", path)), "s")
    report("… instances", Instance.objects.visible().count(), "", at_least=234_136)
    report("Export it as JSON Lines", seconds(partial(export, "semcor", "jsonl")), "s")
    report("Peak memory of all three", peak_mb(), "MB", at_most=1024)


if __name__ == "__main__":
    main()
