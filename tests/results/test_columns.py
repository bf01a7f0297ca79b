import re

import numpy as np
import pytest

from clausefunc.results import schema
from clausefunc.results.rows import sentence_rows
from clausefunc.results.structs import struct_of
from clausefunc.results.views import VIEWS
from tests.helpers import ROOT, parse

RESERVED_IN_FORMAT_1 = """doc_id source record_id sentence text char_start char_end tokens
    token_starts token_ends pos tree clauses clause_spans constituents cut model_id run_id
    token_start token_end own_text marker depth parent label kind finite function_tags subject verb
    lemma adverbials confidence tags given_tags head clause node token head_word grammatical
    form_function topicalisation miscellaneous sentences word""".split()


def test_a_misspelt_column_fails():
    with pytest.raises(KeyError, match="token_ned"):
        struct_of(schema.SPAN, {"token_start": np.zeros(1), "token_ned": np.ones(1)})


def test_each_column_alone_is_as_among_all():
    batch = parse("trees", "(S (NP-SBJ (PRP We)) (VP (VBD left)))\n(())\n(NP (NN Rain))").batch
    together = sentence_rows(batch, np.arange(3), "m")
    together.validate(full=True)
    for field in schema.SENTENCE:
        alone = sentence_rows(batch, np.arange(3), "m", [field.name])
        assert alone.type.names == [field.name]
        assert alone.field(0).equals(together.field(field.name))
        assert (alone.field(0).type, alone.field(0).null_count) == (field.type, 0)


@pytest.mark.parametrize("name", [*RESERVED_IN_FORMAT_1, "Voice", "predicates", "MLS", "max_depth"])
def test_a_kept_column_avoids_our_names(name):
    assert schema.kept_name(name) == f"source_{name.lower()}"


def _documented(section):
    """The names in the first cells of a section's tables of columns."""
    page = (ROOT / "docs/tables.md").read_text()
    text = page.partition(f"\n## {section}\n")[2].partition("\n## ")[0]
    tables = re.findall(r"^\| Column \|.*?\n\n", text + "\n", re.MULTILINE | re.DOTALL)
    cells = re.findall(r"^\|([^|]*)\|", "".join(tables), re.MULTILINE)
    return set(re.findall(r"`([^`]+)`", " ".join(cells)))


@pytest.mark.parametrize("name", ["sentences", *VIEWS])
def test_the_manual_has_exactly_the_columns(name):
    if name == "sentences":
        assert _documented(name) == set(schema.row_schema().names)
    else:
        in_every_view = {*schema.ORIGIN.names, "sentence", "model_id", "run_id"}
        assert _documented(name) == VIEWS[name].columns.keys() - in_every_view
