import os
import re
import signal
import socket
import subprocess
from contextlib import closing

from tests.servers import is_gone, wait_for
from tests.sites import MANAGE, Site, local_session


def test_the_first_start_gives_a_demo_and_a_link_and_its_workers_die_with_it(tmp_path):
    with closing(Site(tmp_path, tmp_path / "log", production=False, users=[])) as site:
        site.launch(demo=True)
        (worker,) = wait_for(site.worker_pids, "the worker", seconds=180)
        link = re.search(rf"{site.url}/welcome/\S+", site.log.read_text())[0]
        session = local_session()
        assert session.get(link).status_code == 200
        assert site.count("corpus_word") == 7
        assert site.count("rules_rule", "passes_evidence AND NOT pending")
        site.processes[0].send_signal(signal.SIGKILL)
        wait_for(lambda: is_gone(worker), "the worker to follow its parent")


def test_ctrl_c_stops_everything_quietly(tmp_path):
    with closing(Site(tmp_path, tmp_path / "log", production=False, users=[])) as site:
        site.start()
        written = site.log.read_text()
        os.killpg(site.processes[0].pid, signal.SIGINT)
        assert site.processes[0].wait() == 0
        assert is_gone(site.worker_pids()[0])
        assert site.log.read_text() == written


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        environment = os.environ | {"DJANGO_SETTINGS_MODULE": "wsdreview.settings", "WSDREVIEW_HOME": str(tmp_path)}
        ended = subprocess.run([*MANAGE, "serve", "--port", port], env=environment, capture_output=True, text=True)
    assert ended.returncode == 1
    assert ended.stderr.endswith(f"Port {port} is in use. Stop what is using it, or choose another with --port.\n")
