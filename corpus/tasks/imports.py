from corpus.services.imports import finish_import, run_import
from corpus.services.storing import discard
from wsdreview.jobs.registry import register

#: Parsing the largest upload takes hours on a slow machine.
TIME_LIMIT = 12 * 3600

register("import", work=run_import, finish=finish_import, discard=discard, time_limit=TIME_LIMIT)
