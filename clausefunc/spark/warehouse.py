"""A folder of Delta tables, with the models that filled them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import reduce
from operator import and_
from typing import Any

import pyarrow as pa
from delta import DeltaTable
from pyspark.sql import DataFrame, DataFrameWriter, SparkSession
from pyspark.sql import functions as F

from clausefunc.errors import ClausefuncError
from clausefunc.models import Model
from clausefunc.reading.paths import DELTA_LOG, WAREHOUSE_FILE
from clausefunc.spark.frames import local_frame
from clausefunc.spark.session import storage_of
from clausefunc.storage import as_uri, normalise
from clausefunc.warehouse.lock import Check, locked
from clausefunc.warehouse.tables import TABLES

FORMAT = 1
_COMMIT = re.compile(r"(\d{20})\.json")


@dataclass(frozen=True)
class State:
    format: int = FORMAT
    generation: int = 0  # rises with each --retag; a document from an earlier one is out of date
    chosen: dict[str, str] = field(default_factory=dict)  # model ids by layer
    defaults: dict[str, str] = field(default_factory=dict)
    keep_tags: bool = False


class Warehouse:
    def __init__(self, spark: SparkSession, location: str) -> None:
        self.spark, self.location, self.storage = spark, normalise(location), storage_of(spark)
        self._check_lock: Check | None = None

    def state(self) -> State | None:
        """None if this is not a warehouse yet."""
        text = self.storage.read(f"{self.location}/{WAREHOUSE_FILE}")
        if text is None:
            if any(map(self.has, TABLES)):
                raise ClausefuncError(
                    f"{self.location} has tables but no {WAREHOUSE_FILE}: they are someone "
                    "else's, or the warehouse is damaged"
                )
            return None
        try:
            values = json.loads(text)
            if values["format"] > FORMAT:
                raise ClausefuncError(
                    f"the warehouse {self.location} has format {values['format']}, and this "
                    f"release reads up to {FORMAT}; upgrade clausefunc"
                )
            return State(**values)
        except (ValueError, KeyError, TypeError) as error:
            raise ClausefuncError(f"{self.location}/{WAREHOUSE_FILE} is damaged: {error}") from None

    def require(self) -> "Warehouse":
        if self.state() is None:
            raise ClausefuncError(f"{self.location} is not a warehouse; tag-corpus makes one")
        return self

    def save_state(self, state: State) -> None:
        self._before_commit()
        self.storage.write(f"{self.location}/{WAREHOUSE_FILE}", json.dumps(asdict(state)).encode())

    @contextmanager
    def writing(self) -> Iterator[None]:
        with locked(self.location, self.storage) as self._check_lock:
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
        self._writer(rows).mode("append").save(self.uri(table))

    def overwrite(self, table: str, rows: DataFrame) -> None:
        self._writer(rows).mode("overwrite").save(self.uri(table))

    def upsert(self, table: str, rows: DataFrame, key: str) -> None:
        """In one commit, the rows take the place of all that share a key with one of them."""
        if not self.has(table):
            return self.append(table, rows)
        return (
            self._writer(rows).mode("overwrite").option("replaceUsing", key).save(self.uri(table))
        )

    def delete(self, table: str, keys: DataFrame) -> None:
        """Deletes the rows that equal a row of `keys` in all of its columns."""
        if self.has(table):
            same = (F.col(f"old.{name}") == F.col(f"key.{name}") for name in keys.columns)
            merge = self.delta(table).alias("old").merge(keys.alias("key"), reduce(and_, same))
            merge.whenMatchedDelete().execute()

    def delta(self, table: str) -> DeltaTable:
        """For a change to a table."""
        self._before_commit()
        return DeltaTable.forPath(self.spark, self.uri(table))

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
        new = self.frame("models", rows).join(self.read("models"), "model_id", "left_anti")
        self.append("models", new)

    def model(self, model_id: str) -> Model:
        return Model.load(self._model_folder(model_id), self.storage)

    def _model_folder(self, model_id: str) -> str:
        return f"{self.location}/model_files/{model_id}"

    def _writer(self, rows: DataFrame) -> DataFrameWriter:
        self._before_commit()
        return rows.write.format("delta").option("mergeSchema", "true")

    def _before_commit(self) -> None:
        if self._check_lock is None:
            raise RuntimeError("a warehouse can be changed only inside `writing`")
        self._check_lock()
