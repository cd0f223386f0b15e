"""The experiment of Carpuat and Wu (2005) on SemEval-2007's Chinese lexical sample, from the raw files."""

from benchmarks.harness import data_folder, report, run
from benchmarks.sites import command_apart, start_site


def main() -> None:
    start_site()
    parallel = data_folder() / "parallel-zh-en"
    command_apart("import_corpus", "chinese", data_folder() / "semeval2007-chinese")
    command_apart("import_glosses", "chinese", next(parallel.glob("cedict*")))
    command_apart("import_parallel", "zh-en", parallel, "--from", "zh", "--to", "en")
    systems = command_apart("evaluate", "chinese", "--system", "paper", "--parallel", "zh-en").result["systems"]
    for system in systems:
        name = f"{system['label']} (attempted {system['attempted']} of {system['total']})"
        report(name, 100 * system["accuracy"], "%", at_least=73 if system["system"] == "ensemble" else None)
    counts = next(system["coverage"] for system in systems if "coverage" in system).values()
    report("Words in the parallel text", sum(count > 0 for count in counts), f"of {len(counts)}")
    report("… 10 times or more", sum(count >= 10 for count in counts), f"of {len(counts)}")


if __name__ == "__main__":
    run(main)
