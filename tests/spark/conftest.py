import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def pytest_collection_modifyitems(items):
    for item in (each for each in items if each.get_closest_marker("spark")):
        if not find_spec("pyspark"):
            item.add_marker(pytest.mark.skip(reason="the spark extra is not installed"))
        elif item.get_closest_marker("spark_long") and not os.environ.get("FRAUDMART_SPARK_LONG"):
            item.add_marker(pytest.mark.skip(reason="takes minutes; set FRAUDMART_SPARK_LONG=1"))


@pytest.fixture(scope="module", autouse=True)
def small_spark():
    """Settings for tiny data, on a machine whose zone is neither UTC nor the workspace's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_CONF_DIR", str(HERE / "conf"))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("TZ", "America/Los_Angeles")
        yield
    if started := sys.modules.get("fraudmart_warehouse.engines.spark_session"):
        started.stop()
