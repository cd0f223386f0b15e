"""How much faster two worker processes induce rules for many words than one, in both set-ups."""

from functools import partial

from benchmarks.harness import data_folder, report, run
from benchmarks.sites import in_both_set_ups, job_seconds
from tests.sites import Site

WORDS = (
    "ask become begin bring call carry consider develop feel find follow hear hold keep know lead leave live mean "
    "meet move need play provide put reach run see set show stand start tell think try turn use want work write"
)


def measure(site: Site, label: str) -> None:
    api, taken = site.client(), {}
    for workers in (1, 2):
        site.start(workers)
        # A corpus of its own, since a second run on the same one has less to store.
        name = api("POST", "corpora/", json={"name": f"verbs-{workers}"})["name"]
        words = ",".join(f"{lemma}.v" for lemma in WORDS.split())
        api.result(api.upload(name, [data_folder() / "semcor3.zip"], words=words), seconds=600)
        job = api.ended(api.induce(name), seconds=600)
        taken[workers] = job_seconds(job, "created", "finished")
        report(f"{label}: {job['result']['words']} words, {workers} at a time", taken[workers], "s")
        site.kill()
    report(f"{label}: two workers against one", taken[1] / taken[2], "×", at_least=1.7)


if __name__ == "__main__":
    run(partial(in_both_set_ups, measure))
