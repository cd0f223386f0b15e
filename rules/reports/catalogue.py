"""Every report, in the order of the page's menu."""

from django.http import Http404, QueryDict, StreamingHttpResponse

from corpus.models import Corpus
from rules.reports import gaps, releases, rules, study
from rules.reports.base import Report
from rules.services.recount import recount_stale

GROUPS: dict[str, list[type[Report]]] = {
    "Study": [study.Funnel, study.Sample, study.Filtered],
    "Rules": [rules.Accepted, rules.Errors, rules.Features, rules.Sources],
    "Gaps": [gaps.Gaps, gaps.UncoveredSenses, gaps.UncoveredSentences],
    "Releases": [releases.Changes],
}
REPORTS = {report.key: report for reports in GROUPS.values() for report in reports}


def get_report(corpus: Corpus, key: str, query: QueryDict) -> Report:
    if key not in REPORTS:
        raise Http404(f"There is no such report. There are: {', '.join(REPORTS)}.")
    return REPORTS[key](corpus, query)


def download(report: Report, format: str) -> StreamingHttpResponse:
    """A file outlives the few seconds that counts may lag behind a correction, so they are brought up to date."""
    recount_stale(report.corpus)
    return report.table().download(f"{report.corpus.name}-{report.key}", format)
