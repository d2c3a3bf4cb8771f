"""Runs a standalone Spark cluster of one master and two workers on loopback, until Ctrl-C.

python scripts/spark_cluster.py /tmp/cluster
SPARK_CONF_DIR=/tmp/cluster/conf fraudmart run
"""

import argparse
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pyspark.find_spark_home import _find_spark_home

HOST = "127.0.0.1"
START_SECONDS = 120


@dataclass(frozen=True)
class Cluster:
    conf: Path
    """The folder for SPARK_CONF_DIR."""
    events: Path
    """Spark's event logs, which say where each task ran."""
    workers: list[subprocess.Popen[bytes]]


@contextmanager
def cluster(folder: Path, cores: int = 1, memory: str = "2g") -> Iterator[Cluster]:
    folder, port = folder.resolve(), _free_port()
    url, conf, events = f"spark://{HOST}:{port}", folder / "conf", folder / "events"
    for each in (conf, events):
        each.mkdir(parents=True, exist_ok=True)
    settings = {
        "spark.master": url,
        "spark.master.rest.enabled": "false",
        "spark.driver.host": HOST,
        "spark.driver.bindAddress": HOST,
        "spark.ui.enabled": "false",
        "spark.executor.memory": memory,
        "spark.default.parallelism": 2 * cores,
        "spark.sql.shuffle.partitions": 2 * cores,
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": events,
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    (conf / "spark-defaults.conf").write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
    with ExitStack() as running:

        def start(name: str, role: str, ready: str, *arguments: object) -> subprocess.Popen[bytes]:
            return running.enter_context(_daemon(folder / f"{name}.log", conf, role, ready, *arguments))

        start("master", "master.Master", "elected leader", "--port", port)
        sizes = ("--cores", cores, "--memory", memory)
        workers = [
            start(name, "worker.Worker", "Successfully registered", *sizes, "--work-dir", folder / name, url)
            for name in ("worker-1", "worker-2")
        ]
        yield Cluster(conf, events, workers)


def kill(daemon: subprocess.Popen[bytes]) -> None:
    """End a daemon and its executors at once, as a power cut would."""
    if daemon.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(daemon.pid, signal.SIGKILL)
        daemon.wait()


@contextmanager
def _daemon(log: Path, conf: Path, role: str, ready: str, *arguments: object) -> Iterator[subprocess.Popen[bytes]]:
    launcher = Path(_find_spark_home(), "bin", "spark-class")
    command = [launcher, f"org.apache.spark.deploy.{role}", "--host", HOST, "--webui-port", 0, *arguments]
    environment = os.environ | {"SPARK_HOME": _find_spark_home(), "SPARK_CONF_DIR": str(conf), "SPARK_LOCAL_IP": HOST}
    with log.open("wb") as output:
        daemon = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, env=environment, start_new_session=True
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while ready not in log.read_text():
            if daemon.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"Spark did not start. See {log}.")
            time.sleep(0.2)
        yield daemon
    finally:
        kill(daemon)


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as server:
        return server.getsockname()[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the cluster's settings and logs")
    parser.add_argument("--cores", type=int, default=1, help="of each worker")
    parser.add_argument("--memory", default="2g", help="of each worker")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(KeyboardInterrupt), cluster(options.folder, options.cores, options.memory) as started:
        print(f"Workers: processes {' and '.join(str(each.pid) for each in started.workers)}. In another shell:")
        print(f"export SPARK_CONF_DIR={started.conf}", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
