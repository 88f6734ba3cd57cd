"""A real Dask scheduler and worker processes on loopback."""

import json
import os
import subprocess
import sys
import time

_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.workers = {}
        contact = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", contact)
        self.address = json.loads(_when_written(contact))["address"]

    def _start(self, role, *words, env=None, wrapper=()):
        command = [
            *wrapper,
            sys.executable,
            "-m",
            f"distributed.cli.dask_{role}",
            *_LOOPBACK,
            *words,
        ]
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | (env or {}), **_QUIET)

    def cache(self, name):
        return self.folder / f"cache-{name}"

    def add_worker(self, name, env=None, wrapper=()):
        words = (self.address, "--name", name, "--nthreads", "1", "--no-nanny")
        env = {"JUDGE_CACHE_DIR": str(self.cache(name))} | (env or {})
        self.workers[name] = self._start("worker", *words, env=env, wrapper=wrapper)

    def await_workers(self):
        from distributed import Client

        with Client(self.address) as client:
            client.wait_for_workers(len(self.workers), timeout=60)

    def close(self):
        for process in (*self.workers.values(), self.scheduler):
            process.kill()
            process.wait()


def _when_written(path):
    for _ in range(600):
        if path.exists() and (text := path.read_text()).endswith("}"):
            return text
        time.sleep(0.1)
    raise TimeoutError(f"{path} never appeared")
