"""How much faster two worker processes induce rules for many words than one, in both set-ups."""

from statistics import median

from benchmarks.harness import data_folder, report, run
from benchmarks.sites import NO_MODEL, job_seconds, served_site

#: Single runs differ by a tenth, so the median of this many counts.
ROUNDS = 3
#: A hundred of SemCor's commonest verbs.
WORDS = (
    "add allow appear ask become begin believe bring build call carry change come consider continue cut describe "
    "determine develop do draw expect fall feel find follow get give go grow happen hear help hold include increase "
    "indicate involve keep know lead learn leave let lie live look lose make mean meet move need obtain offer open "
    "pass pay place play present produce provide put raise reach read receive remain remember require return run see "
    "seem send serve set show sit speak stand start stay stop suggest take talk tell think try turn understand use "
    "wait walk want watch work write"
)


def induction_seconds(*, production: bool, workers: int) -> float:
    """On a site of its own, so that both runs start from the same database."""
    with served_site(production=production, **NO_MODEL) as site:
        words = ",".join(f"{lemma}.v" for lemma in WORDS.split())
        site.command("import_corpus", "verbs", str(data_folder() / "semcor3.zip"), "--words", words)
        site.start(workers)
        api = site.client()
        job = api.ended(api.induce("verbs"), seconds=600)
        assert job["status"] == "done", job
        return job_seconds(job, "created", "finished")


def main() -> None:
    for label, production in (("SQLite", False), ("PostgreSQL", True)):
        rounds = [[induction_seconds(production=production, workers=count) for count in (1, 2)] for _ in range(ROUNDS)]
        one, two = map(median, zip(*rounds, strict=True))
        report(f"{label}: {len(WORDS.split())} words, one worker", one, "s")
        report(f"{label}: two workers against one", one / two, "×", at_least=1.7)


if __name__ == "__main__":
    run(main)
