"""The small aggregates of a warehouse that its report shows."""

from typing import Any

from clausefunc.spark.query import views
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.warehouse.tables import TABLES

_QUERIES = {
    "runs": "SELECT * FROM runs ORDER BY started DESC LIMIT 30",
    "rejects": "SELECT *, count(*) OVER () AS total FROM rejects ORDER BY file, line LIMIT 100",
    "corpus": """
        SELECT count(*) AS documents, sum(sentences) AS sentences, sum(tokens) AS tokens,
          sum(clauses) AS clauses
        FROM document_stats""",
    "clauses": """
        SELECT coalesce(kind, 'clause') AS kind, depth, count(*) AS n FROM clauses GROUP BY ALL""",
    "tags": """
        SELECT tag, count(*) AS n FROM sentences
        LATERAL VIEW explode(constituents.tags) AS tags
        LATERAL VIEW explode(split(tags, '-')) AS tag
        WHERE tag != '' GROUP BY tag ORDER BY n DESC""",
    "sample": """
        SELECT * FROM sentences
        WHERE size(clauses) BETWEEN 2 AND 4 AND size(tokens) <= 60 LIMIT 5""",
    "scores": "SELECT * FROM scores WHERE fold IS NULL ORDER BY experiment, grid",
    "confusions": "SELECT * FROM confusions WHERE task = 'functions' AND setup NOT LIKE '% tag'",
    "errors": """
        SELECT * FROM (
          SELECT *, row_number() OVER (
            PARTITION BY experiment, task ORDER BY xxhash64(grid, sentence, category)) AS pick
          FROM predictions
          WHERE gold != predicted AND size(tokens) BETWEEN 5 AND 30
            AND task IN ('clauses', 'functions') AND setup NOT LIKE '% tag' AND setup != 'baseline')
        WHERE pick <= 4 ORDER BY experiment, task, pick LIMIT 60""",
}
_PREDICATE_QUERIES = {
    "verbs": """
        SELECT concat_ws(' ', lemma, particle) AS name, count(*) AS predicates,
          count_if(asserted) AS asserted, count_if(negated) AS negated,
          count_if(voice = 'passive') AS passive, count(modal) AS `with a modal`
        FROM predicates GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 15""",
    "speakers": """
        SELECT lower(speaker) AS name, count(*) AS predicates
        FROM predicates WHERE speaker IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 15""",
}


def overview(warehouse: Warehouse) -> dict[str, list[dict[str, Any]]]:
    views.register(warehouse, [*TABLES.keys() - {"sources", "documents", "models"}, *views.VIEWS])
    spark = warehouse.spark
    has_predicates = "predicates" not in views.lacking_columns(spark.table("sentences").schema)
    queries = _QUERIES | (_PREDICATE_QUERIES if has_predicates else {})
    found = {
        name: [row.asDict(recursive=True) for row in spark.sql(sql).collect()]
        for name, sql in queries.items()
    }
    if not has_predicates:
        found |= {name: [] for name in _PREDICATE_QUERIES}
        found["sample"] = [row | {"predicates": []} for row in found["sample"]]
    return found
