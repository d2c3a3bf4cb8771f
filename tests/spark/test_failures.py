"""The daily job when it is killed, and on a standalone cluster that loses a worker."""

import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import cli
from two_engines import FEATURES, FIGURES, SCORES, assert_same, begin, rows_of

pytestmark = [pytest.mark.spark, pytest.mark.spark_long]

SCRIPT = Path(__file__).parents[2] / "scripts" / "spark_cluster.py"


@pytest.fixture(scope="module")
def begun(scored_bank, tmp_path_factory):
    from fraudmart_warehouse.engines.spark_session import stop

    duck, spark = (begin(tmp_path_factory.mktemp(engine), engine, scored_bank) for engine in ("duckdb", "spark"))
    cli(duck, "run")
    stop()
    return duck, spark, shutil.copytree(spark.root, tmp_path_factory.mktemp("backup"), dirs_exist_ok=True)


@pytest.fixture
def banks(begun):
    """DuckDB after the daily job and Spark before it. Spark's catalog holds paths, so it is restored in place."""
    from fraudmart_warehouse.engines.spark_session import stop

    duck, spark, backup = begun
    yield duck, spark
    stop()
    shutil.rmtree(spark.root)
    shutil.copytree(backup, spark.root)


def daily_job(workspace, **options):
    return subprocess.Popen(
        [Path(sys.executable).with_name("fraudmart"), "run", "--workspace", workspace.root], **options
    )


def assert_same_results(duck, spark):
    for relation in FEATURES + SCORES + FIGURES:
        assert_same(rows_of(duck, relation), rows_of(spark, relation), tolerance=1e-5)


def events(folder, kind):
    lines = (line for log in folder.glob("app-*") for line in log.read_text().split("\n")[:-1])
    return [json.loads(line) for line in lines if line.startswith(f'{{"Event":"SparkListener{kind}"')]


def scoring_executors(folder):
    """The executor of each finished task that ran a model, in order."""
    stages = [each["Stage Info"] for each in events(folder, "StageSubmitted")]
    scoring = {each["Stage ID"] for each in stages if "MapInArrow" in json.dumps(each["RDD Info"])}
    done = (each for each in events(folder, "TaskEnd") if each["Task End Reason"]["Reason"] == "Success")
    return [each["Task Info"]["Executor ID"] for each in done if each["Stage ID"] in scoring]


def test_both_workers_score_and_one_may_die(banks, tmp_path):
    script = runpy.run_path(str(SCRIPT))
    with script["cluster"](tmp_path) as cluster:
        with daily_job(banks[1], env=os.environ | {"SPARK_CONF_DIR": str(cluster.conf)}) as job:
            while job.poll() is None and len(set(before := scoring_executors(cluster.events))) < 2:
                time.sleep(2)
            assert job.poll() is None, "The job ended before both workers had scored."
            script["kill"](cluster.workers[0])
        assert job.returncode == 0

    assert len(events(cluster.events, "ExecutorRemoved")) == 1
    assert len(scoring_executors(cluster.events)) > len(before)
    assert_same_results(*banks)


def parquet_files(folder):
    return {Path(at, name) for at, _, names in os.walk(folder) for name in names if name.endswith(".parquet")}


def test_killed_runs_are_finished_by_the_next(banks):
    spark = banks[1]
    for table in ("raw.db/transactions", "state.db/payer_days", "ml.db/transaction_scores"):
        before = parquet_files(folder := spark.root / "spark-warehouse" / table)
        with daily_job(spark, start_new_session=True) as job:
            while parquet_files(folder) <= before:
                assert job.poll() is None, f"The job ended without writing to {table}."
                time.sleep(0.05)
            os.killpg(job.pid, signal.SIGKILL)
    cli(spark, "run")
    assert_same_results(*banks)


def test_a_copy_of_the_workspace_is_refused(begun):
    assert "was copied or moved" in cli(begun[2], "build", code=1).err
