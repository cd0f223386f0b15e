"""Throwaway PostgreSQL and Redis servers on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=90, pause=0.05):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(pause)
    return value


def is_gone(pid):
    """Whether the process has ended. One that nobody has reaped yet has."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def postgres_folder():
    """Where PostgreSQL's programs are, or None. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


def installed():
    return bool(postgres_folder() and shutil.which("redis-server"))


class Server:
    stop_signal = signal.SIGTERM

    def __init__(self, within=None):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="wsdreview-server-", dir=within))

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Server):
    #: An immediate shutdown, after which the server recovers as it would from a crash.
    stop_signal = signal.SIGQUIT

    def __init__(self, *, durable=False, within=None):
        super().__init__(within)
        self.durable = durable
        self.as_user = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.as_user["user"] = "nobody"
        self._run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "-N")
        self.start()

    def start(self):
        options = ["-p", str(self.port), "-h", "127.0.0.1", "-k", "", *([] if self.durable else ["-F"])]
        self.process = subprocess.Popen([postgres_folder() / "postgres", "-D", "data", *options], **self.as_user)
        wait_for(lambda: self._run("pg_isready", *self._address(), check=False).returncode == 0, "PostgreSQL")

    def create_database(self, name):
        """Create an empty database and return its URL."""
        self._run("createdb", *self._address(), name)
        return f"postgres://postgres@127.0.0.1:{self.port}/{name}"

    def _address(self):
        return ["-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres"]

    def _run(self, program, *arguments, check=True):
        return subprocess.run([postgres_folder() / program, *arguments], check=check, **self.as_user)


class Redis(Server):
    """It saves nothing, so a restart loses every message."""

    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(lambda: self.ask("ping") == "PONG", "Redis")

    def ask(self, *command):
        client = ["redis-cli", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run([*client, *command], capture_output=True, text=True).stdout.strip()
