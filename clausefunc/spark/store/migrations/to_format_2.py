"""From release 0.1: new columns in `sentences`, and a record of how each source was read.

Format 1 kept a source's options only in the `settings` of the run that read it.
"""

import json
from dataclasses import fields
from functools import cache
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clausefunc.reading.paths import parent_of, place_of, root_of
from clausefunc.results.schema import kept_name, row_schema
from clausefunc.results.stored import derive_anew
from clausefunc.spark.frames import collect
from clausefunc.spark.sources import Batches, map_batches
from clausefunc.spark.store import recovery
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.storage import Storage, normalise
from clausefunc.warehouse.documents import COLUMN, FILE
from clausefunc.warehouse.ledger import Entry
from clausefunc.warehouse.request import Reading

Settings = dict[str, Any]


def _sentences(warehouse: Warehouse, stored: DataFrame) -> DataFrame | None:
    """The kept columns are those after `run_id`. One whose name is now taken gets another."""
    first_kept = stored.columns.index("run_id") + 1
    own, kept = stored.columns[:first_kept], stored.columns[first_kept:]
    if "predicates" in own:
        return None
    names: list[str] = []
    for column in kept:
        name = kept_name(column)
        while name != column and name in (*kept, *names):
            name = f"source_{name}"
        names.append(name)
    target = row_schema(names)

    def derive(batches: Batches) -> Batches:
        return (rows for batch in batches for rows in derive_anew(batch, target))

    return map_batches(stored.toDF(*own, *names), derive, target)


def _documents(warehouse: Warehouse, stored: DataFrame) -> DataFrame | None:
    if "analysis" in stored.columns and warehouse.has("documents"):
        return None
    id_columns = [
        {"run_id": run_id, "id_from": COLUMN + name.lower()}
        for run_id, settings in _settings(warehouse).items()
        if (name := settings["options"]["id_column"])
    ]
    named = warehouse.frame("documents", id_columns, "run_id", "id_from")
    added = {
        "id_from": F.when(F.col("record_id").isNull(), FILE).otherwise(F.col("id_from")),
        "text_digest": F.lit(None).cast("long"),
        "analysis": F.lit(1).cast("long"),
    }
    documents = stored.drop("id_from").join(F.broadcast(named), "run_id", "left").withColumns(added)
    return recovery.checked(documents, warehouse.read("sentences"))


def _sources(warehouse: Warehouse, stored: DataFrame) -> DataFrame | None:
    """Every source is left unfinished, so that the next night opens it once and learns the rest."""
    if "reading" in stored.columns and warehouse.has("sources"):
        return None
    finished = stored.select("source", "run_id", "stamp", "documents", "rejected")
    rows = warehouse.read("sentences").select("source", "doc_id", "record_id", "run_id")
    counted = (
        rows.union(warehouse.read("documents").select(*rows.columns))
        .groupBy("source")
        .agg(F.max("run_id"), F.count_distinct("doc_id"), F.count("record_id") > 0)
    )
    with_rows = {source: values for source, *values in collect(counted)}
    listed = {source: values for source, *values in collect(finished)}
    runs, entries = _settings(warehouse), []
    roots = cache(lambda run_id: _roots(runs[run_id]["paths"], warehouse.storage))
    for source in with_rows.keys() | listed.keys():
        last_run, count, has_records = with_rows.get(source, ("", 0, False))
        run_id, stamp, documents, rejected = listed.get(source, (last_run, "0", count, 0.0))
        settings = runs.get(run_id) or {"paths": [], "source": None, "options": {}}
        reading = _reading(settings["options"])
        name = settings["source"]
        if name and source.startswith(name):
            entry = _named(source, name, roots(run_id), warehouse.storage)
        else:
            entry = _unnamed(source, settings["paths"])
        entry = entry._replace(
            reading=reading.json,
            run_id=run_id,
            bytes=int(stamp.split()[0]),
            documents=documents,
            rejected=rejected,
            stored=count,
            text_column=(reading.text_column or "") if has_records else None,
            id_column=reading.id_column,
        )
        entries.append(entry._asdict())
    return warehouse.frame("sources", entries).coalesce(1)


def _rejects(warehouse: Warehouse, stored: DataFrame) -> DataFrame:
    """The same rows, in files of which the log has no statistics."""
    return stored


def _settings(warehouse: Warehouse) -> dict[str, Settings]:
    """Of the nights, by their `run_id`."""
    nights = warehouse.read("runs").where("command = 'tag-corpus'").select("run_id", "settings")
    return {run_id: json.loads(settings) for run_id, settings in collect(nights)}


def _reading(options: Settings) -> Reading:
    known = {field.name: options.get(field.name) for field in fields(Reading)}
    return Reading.from_json(json.dumps(known))


def _unnamed(source: str, paths: list[str]) -> Entry:
    """If a link led to it, that may point elsewhere by now, and then only its PATH tells."""
    is_link = len(paths) == 1 and place_of(paths[0]) != normalise(paths[0])
    path = place_of(paths[0]) if is_link else None
    return Entry(source, source.removeprefix("file://"), path, None, "", "")


def _named(source: str, name: str, roots: set[str], storage: Storage) -> Entry:
    """Without a `path`, the place is only a guess, which the next --source puts right."""
    within = source.removeprefix(name)
    root = next((root for root in roots if storage.exists(root + within)), min(roots, default=""))
    return Entry(source, root + within, None, name, root, "")


def _roots(paths: list[str], storage: Storage) -> set[str]:
    """A relative PATH is taken from the present folder, as a scheduler would start it again."""
    roots = {root_of(path, storage) for path in paths}
    return {parent_of(root) if storage.info(root).is_file else root for root in roots}


UPGRADES = {
    "sources": _sources,
    "documents": _documents,
    "rejects": _rejects,
    "sentences": _sentences,
}
