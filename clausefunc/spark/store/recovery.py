"""Making `documents` agree with `sentences`, after a kill between their two commits."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clausefunc.warehouse.tables import TABLES


def checked(documents: DataFrame, sentences: DataFrame) -> DataFrame:
    """A document whose rows are not those on record loses its digests, and so counts as changed."""
    found = sentences.groupBy("doc_id").agg(
        *(F.max(name).alias(name) for name in ("source", "record_id", "model_id", "run_id")),
        F.count("*").alias("sentences"),
        F.sum(F.size("tokens")).alias("tokens"),
    )
    both = documents.alias("record").join(found.alias("found"), "doc_id", "full_outer")
    agrees = F.expr("found.run_id IS NULL OR found.run_id <=> record.run_id")

    def value(name: str) -> Column:
        recorded = F.col(f"record.{name}")
        if name in found.columns:
            return F.coalesce(F.col(f"found.{name}"), recorded)
        if name in ("digest", "text_digest"):
            return F.when(agrees, recorded)
        return recorded if name == "id_from" else F.coalesce(recorded, F.lit(0).cast("long"))

    present = both.where("found.run_id IS NOT NULL OR record.sentences = 0")
    return present.select("doc_id", *(value(n).alias(n) for n in TABLES["documents"].names[1:]))
