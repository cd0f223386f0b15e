from wsdreview.jobs.registry import register

from corpus.services.imports import finish_import, run_import
from corpus.services.storing import discard

#: Parsing the largest upload takes hours on a slow machine.
TIME_LIMIT = 12 * 3600

register("import", work=run_import, finish=finish_import, discard=discard, time_limit=TIME_LIMIT)
