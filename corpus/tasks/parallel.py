from corpus.services import aligning, parallel
from corpus.tasks.imports import TIME_LIMIT
from wsdreview.jobs.registry import register

register("parallel", work=parallel.run_text_import, finish=parallel.finish_text_import, discard=parallel.discard_text)
register(
    "align",
    work=aligning.run_alignment,
    finish=aligning.finish_alignment,
    discard=aligning.discard_alignment,
    time_limit=TIME_LIMIT,
)
