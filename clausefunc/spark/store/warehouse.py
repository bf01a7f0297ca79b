"""A folder of Delta tables, with the models that filled them."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, DataFrameWriter, SparkSession

from clausefunc.errors import ClausefuncError
from clausefunc.models import Model
from clausefunc.reading.paths import DELTA_LOG, WAREHOUSE_FILE
from clausefunc.spark.frames import local_frame
from clausefunc.spark.session import cancellable, require_delta, storage_of, temporarily
from clausefunc.storage import as_uri, normalise
from clausefunc.warehouse.lock import Check, locked
from clausefunc.warehouse.state import State
from clausefunc.warehouse.store import hash_of
from clausefunc.warehouse.tables import TABLES

# Each of these would keep a copy of users' text where `forget` cannot reach it.
PROPERTIES = {
    "delta.dataSkippingNumIndexedCols": "0",
    "delta.enableDeletionVectors": "false",
    "delta.enableChangeDataFeed": "false",
}
_COMMIT = re.compile(r"(\d{20})\.json")
# Otherwise `replaceWhere` refuses the rows of a new document, which replace nothing.
_ANY_ROWS = {"spark.databricks.delta.replaceWhere.constraintCheck.enabled": "false"}


class Warehouse:
    def __init__(self, spark: SparkSession, location: str) -> None:
        require_delta(spark)
        self.spark, self.location, self.storage = spark, normalise(location), storage_of(spark)
        self._check_lock: Check | None = None

    def state(self) -> State | None:
        """None if this is not a warehouse yet."""
        file = f"{self.location}/{WAREHOUSE_FILE}"
        if (text := self.storage.read(file)) is not None:
            return State.from_json(text, file)
        if any(map(self.has, TABLES)):
            raise ClausefuncError(
                f"{self.location} has tables but no {WAREHOUSE_FILE}: they are someone else's, or "
                "the warehouse is damaged"
            )
        return None

    def require(self) -> "Warehouse":
        if self.state() is None:
            raise ClausefuncError(f"{self.location} is not a warehouse; tag-corpus makes one")
        return self

    def save_state(self, state: State) -> None:
        self.write_file(WAREHOUSE_FILE, state.to_json())

    def write_file(self, name: str, content: bytes) -> None:
        self._before_commit()
        self.storage.write(f"{self.location}/{name}", content)

    def delete_file(self, name: str) -> None:
        self._before_commit()
        self.storage.delete(f"{self.location}/{name}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Holds the lock. If a lease is lost, the write in progress is cancelled."""
        with (
            cancellable(self.spark) as cancel,
            locked(self.location, self.storage, on_loss=cancel) as self._check_lock,
        ):
            try:
                if self.state() is None:
                    self.save_state(State())
                yield
            finally:
                self._check_lock = None

    def uri(self, table: str) -> str:
        return as_uri(f"{self.location}/{table}")

    def version(self, table: str) -> int | None:
        """Of the last commit. A crash during the first write leaves a log without any."""
        log = self.storage.children(f"{self.location}/{table}/{DELTA_LOG}")
        commits = (_COMMIT.fullmatch(file.base_name) for file in log)
        return max((int(commit[1]) for commit in commits if commit), default=None)

    def has(self, table: str) -> bool:
        return self.version(table) is not None

    def read(self, table: str) -> DataFrame:
        """The table as it is now, also when Spark computes it again after later commits.

        A table that nothing has been written to is empty.
        """
        version = self.version(table)
        if version is None:
            return self.frame(table, [])
        return self.spark.read.format("delta").option("versionAsOf", version).load(self.uri(table))

    def frame(self, table: str, rows: Sequence[Mapping[str, Any]], *columns: str) -> DataFrame:
        """Rows with a table's columns, or with only the named ones."""
        schema = pa.schema(TABLES[table].field(name) for name in columns or TABLES[table].names)
        return local_frame(self.spark, rows, schema)

    def append(self, table: str, rows: DataFrame) -> None:
        self._writer(rows, "append", mergeSchema="true").save(self.uri(table))

    def overwrite(self, table: str, rows: DataFrame) -> None:
        self._writer(rows, "overwrite", overwriteSchema="true").save(self.uri(table))

    def replace(self, table: str, rows: DataFrame, **where: Collection[str]) -> None:
        """In one commit, the rows take the place of those with such values in these columns."""
        if not (all(where.values()) and self.has(table)):
            return self.append(table, rows)
        writer = self._writer(rows, "overwrite", mergeSchema="true", replaceWhere=_among(where))
        with temporarily(self.spark, _ANY_ROWS):
            return writer.save(self.uri(table))

    def delete(self, table: str, **where: Collection[str]) -> None:
        if all(where.values()) and self.has(table):
            self.change(f"DELETE FROM {self.sql_name(table)} WHERE {_among(where)}")

    def set_properties(self, table: str, properties: Mapping[str, str]) -> None:
        pairs = ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())
        self.change(f"ALTER TABLE {self.sql_name(table)} SET TBLPROPERTIES ({pairs})")

    def detail(self, table: str) -> Any:
        """Delta's description of a table, with its `id` and its `properties`."""
        return self.spark.sql(f"DESCRIBE DETAIL {self.sql_name(table)}").collect()[0]

    def sql_name(self, table: str) -> str:
        return f"delta.`{self.uri(table).replace('`', '``')}`"

    def change(self, statement: str) -> None:
        self._before_commit()
        self.spark.sql(statement)

    def keep_models(self, models: Sequence[Model], run_id: str) -> None:
        rows = []
        for model in models:
            model.save(self._model_folder(model.id), self.storage)
            described = {"model_id": model.id, "layer": model.layer, "learner": model.learner}
            stored = {
                "settings": json.dumps(model.settings),
                "location": self._model_folder(model.id),
            }
            rows.append({**described, **stored, "run_id": run_id})
        new = self.frame("models", rows)
        if self.has("models"):
            new = new.join(self.read("models"), "model_id", "left_anti")
        self.append("models", new)

    def model(self, model_id: str) -> Model:
        return Model.load(self._model_folder(model_id), self.storage)

    def _model_folder(self, model_id: str) -> str:
        return f"{self.location}/model_files/{model_id}"

    def _writer(self, rows: DataFrame, mode: str, **options: str) -> DataFrameWriter:
        """Delta takes the properties only when the write creates the table."""
        self._before_commit()
        return rows.write.format("delta").mode(mode).options(**PROPERTIES, **options)

    def _before_commit(self) -> None:
        if self._check_lock is None:
            raise RuntimeError("a warehouse can be changed only inside `writing`")
        self._check_lock()


def _among(where: Mapping[str, Collection[str]]) -> str:
    """By their hashes, so that no value needs quoting, and none gets into Delta's log."""
    hashes = {name: "', '".join(map(hash_of, values)) for name, values in where.items()}
    return " AND ".join(f"md5({name}) IN ('{listed}')" for name, listed in hashes.items())
