"""The ensemble on all of Senseval-3 English, as the `evaluate` command in a process of its own."""

from benchmarks.harness import data_folder, report, run
from benchmarks.sites import command_apart, start_site


def main() -> None:
    start_site()
    command_apart("import_corpus", "senseval3", data_folder() / "senseval3-english")
    result, taken, megabytes = command_apart("evaluate", "senseval3", "--system", "ensemble")
    report("Ensemble on Senseval-3: features, training and answers", taken, "s", at_most=120)
    report("… memory", megabytes, "MB", at_most=1000)
    report("… accuracy", 100 * result["accuracy"], "%", at_least=72.6)


if __name__ == "__main__":
    run(main)
