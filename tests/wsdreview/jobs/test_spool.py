from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty

from kombu import Connection


def test_each_message_is_taken_once_and_whole_while_others_are_written(tmp_path):
    folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(tmp_path))
    channel = Connection(
        "filesystem://localhost", transport="wsdreview.jobs.spool:Transport", transport_options=folders
    ).channel()

    def take():
        taken = []
        while not writing.done() or channel._size("jobs"):
            with suppress(Empty):
                taken.append(channel._get("jobs")["number"])
        return taken

    with ThreadPoolExecutor(4) as pool:
        writing = pool.submit(lambda: [channel._put("jobs", {"number": number}) for number in range(300)])
        takers = [pool.submit(take) for _ in range(3)]
    assert sorted(number for taker in takers for number in taker.result()) == list(range(300))
    assert not list(tmp_path.iterdir())
