import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausefunc.results.grains import GRAINS
from clausefunc.results.schema import COMPLEXITY, row_schema
from clausefunc.results.views import VIEWS

DOCUMENTS = GRAINS["documents"]


def sentence(doc_id, tokens, *clauses):
    return {
        "doc_id": doc_id,
        "tokens": ["x"] * tokens,
        "clauses": [{"kind": kind, "depth": depth} for kind, depth in clauses],
        "complexity": dict.fromkeys(COMPLEXITY.names, len(clauses)),
        "genre": doc_id.upper(),
    }


def batch(rows):
    return pa.RecordBatch.from_pylist(rows, row_schema(["genre"]))


@pytest.mark.parametrize(
    ("grain", "view"),
    [("clauses", "clauses"), ("predicates", "predicates"), ("documents", "document_stats")],
)
def test_a_grain_has_the_columns_of_its_view(grain, view):
    assert GRAINS[grain].schema(["genre"]).names == [*VIEWS[view].columns, "genre"]


def test_a_fragment_is_no_clause():
    rows = [
        sentence("a", 6, ("main", 0), ("relative", 1), ("complement", 2)),
        sentence("a", 3, ("fragment", 0)),
        sentence("b", 2, ("fragment", 0)),
        sentence("c", 4, (None, 0), (None, 1)),
    ]
    names = "clauses clauses_per_sentence dependent_clause_ratio mean_clause_length mean_depth"
    found = DOCUMENTS.whole(batch(rows)).select([*names.split(), "max_depth"])
    assert [list(row.values()) for row in found.to_pylist()] == [
        [3, 1.5, 2 / 3, 3, 2, 2],
        [0, 0, None, None, None, None],
        [2, 2, 0.5, 2, 1, 1],
    ]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 3))), st.data())
def test_documents_do_not_depend_on_where_batches_end(sentences, data):
    rows = [
        sentence(doc_id, size, *[("relative", depth) for depth in range(size)])
        for doc_id, size in sorted(sentences, key=lambda pair: pair[0])
    ]
    cuts = sorted(data.draw(st.lists(st.integers(0, len(rows)), max_size=5)))
    batches = [batch(rows[a:b]) for a, b in zip([0, *cuts], [*cuts, len(rows)], strict=True)]
    found = [row for part in DOCUMENTS.of_batches(batches) for row in part.to_pylist()]
    assert found == DOCUMENTS.whole(batch(rows)).to_pylist()
    assert [row["genre"] for row in found] == sorted({row["genre"] for row in rows})
