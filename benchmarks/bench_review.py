"""Server time of the review screen on a word of over 4,000 instances, and how far SemCor's rules fold."""

from collections.abc import Iterable
from typing import Any

from benchmarks.corpora import line, seven_verbs
from benchmarks.harness import p95, report, run
from benchmarks.sites import Visitor, command, start_site

SAMPLES = 100


def main() -> None:
    start_site()
    from corpus.models import Word
    from rules.review.queue import Queue

    visitor = Visitor()
    user = visitor.user
    command("import_corpus", "semcor", seven_verbs())
    command("induce", "semcor")
    queues = [Queue(word, user) for word in Word.objects.all()]
    cards, rules = sum(len(queue.cards) for queue in queues), sum(len(queue.rules) for queue in queues)
    report(f"SemCor's seven verbs: {cards} cards for {rules} selected rules", 100 * cards / rules, "%", at_most=45)

    command("import_corpus", "line", line())
    command("induce", "line")
    word = Word.objects.get(corpus__name="line")
    base, htmx = f"/c/line/review/{word.pk}/", {"headers": {"HX-Request": "true"}}
    listed = [card.rule for card in Queue(word, user).cards[:SAMPLES]]

    def time(name: str, goal: int, method: str, requests: Iterable[tuple[str, Any]], **options: Any) -> None:
        samples = [visitor.milliseconds(path, body, method, **options) for path, body in requests]
        report(f"{name}, p95", p95(samples), "ms", at_most=goal)

    report(f"Rules under review for {word.name} ({word.size:,} instances)", len(Queue(word, user).rules), "rules")
    time("Review screen", 100, "get", ((base, {"rule": rule.id}) for rule in listed))
    marks = ("useful", "reject", "both")
    verdicts = ((f"{base}verdict/?rule={rule.id}", {"verdict": marks[rule.id % 3]}) for rule in listed)
    time("Verdict with the next card", 50, "post", verdicts, **htmx)
    texts = [
        (rule.id, f"IF {one.notation} AND bwl_3 != the THEN {rule.sense}")
        for rule in listed
        for one in word.rules.filter(pk=rule.id)
    ]
    drafts = [(pk, {"typed_in": "notation", "notation": text}) for pk, text in texts]
    time("Edit preview", 50, "post", ((f"{base}preview/?rule={pk}", draft) for pk, draft in drafts), **htmx)
    time("Suggested edits", 100, "post", ((f"{base}suggestions/", draft) for _, draft in drafts), **htmx)
    for name, path in {
        "Editor": base + "editor/?rule={}",
        "Merge panel": base + "merge/?rule={}",
        "Missed sentences by context": "/rules/{}/sentences/?group=missed&order=right",
        "Measures": "/rules/{}/measures/",
        "Source tree": "/rules/{}/tree/",
        "History": "/rules/{}/history/",
        "Filtered queue": base + "?rule={}&where=error<0.3&ordering=-lift",
        "List of all rules by a measure": "/c/line/rules/?status=all&ordering=-novelty",
        "Agreement and disputes": "/c/line/team/",
        "API queue": f"/api/v1/corpora/line/words/{word.pk}/queue/",
    }.items():
        time(name, 100, "get", ((path.format(rule.id), None) for rule in listed[:40]))
    as_json = {"content_type": "application/json"}
    changes = ((f"/api/v1/rules/{rule.id}/verdict/", {"unexpected": True}) for rule in listed)
    time("API verdict", 50, "put", changes, **as_json)
    time(
        "API preview",
        50,
        "post",
        (("/api/v1/rules/preview/", {"rule": pk, "text": text}) for pk, text in texts),
        **as_json,
    )


if __name__ == "__main__":
    run(main)
