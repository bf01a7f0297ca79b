import tarfile

import pytest

from tests.helpers import ROOT


@pytest.fixture
def frozen(tmp_path):
    """A folder with `input`, and the `warehouse` and `models` that release 0.1.0 wrote."""
    with tarfile.open(ROOT / "tests/data/format-1/frozen.tar.gz") as archive:
        archive.extractall(tmp_path / "frozen", filter="data")
    return tmp_path / "frozen"


@pytest.fixture
def without_broadcasts(spark):
    """Spark joins small tables in another way than large ones, which can hide a fault."""
    from clausefunc.spark.session import temporarily

    with temporarily(spark, {"spark.sql.autoBroadcastJoinThreshold": "-1"}):
        yield
