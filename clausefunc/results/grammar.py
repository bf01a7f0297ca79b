"""The columns that the grammar fills. Each is worked out when it is first asked for."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints
from clausefunc.results.clauses import ClauseIndex, clause_rows, index_clauses, index_spans
from clausefunc.results.predicates import predicate_rows
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.grammar.analysis import Analysis, analyse
from clausefunc.syntax.grammar.layout import look_up_tokens
from clausefunc.syntax.grammar.passages import Writer
from clausefunc.syntax.grammar.repairs import mended_forest, with_mended_verbs
from clausefunc.syntax.links import Links, link


class GrammarColumns:
    def __init__(self, batch: Batch, links: Links) -> None:
        batch = batch if batch.fuller_forest is None else with_mended_verbs(batch, links)
        self._batch, self._links = batch, links
        self._tokens, self._lemmas = look_up_tokens(batch)
        self._writer = Writer(batch, self._tokens)

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse(self._batch, self._links, self._tokens)

    @cached_property
    def _index(self) -> ClauseIndex:
        if self._batch.clauses is None:
            return index_clauses(self._batch, self._analysis)
        return index_spans(self._batch, self._batch.clauses)

    def clauses(self) -> pa.ListArray:
        analysis = self._analysis if self._batch.clauses is None else None
        return clause_rows(self._batch, self._index, analysis, self._lemmas, self._writer)

    def clause_of_node(self) -> Ints:
        """Within its sentence; -1 for none."""
        batch, index = self._batch, self._index
        if batch.clauses is not None:
            return np.full(len(batch.trees), -1)
        rows = index.of_node
        return np.where(rows < 0, -1, rows - index.offsets[batch.sentence_of[batch.trees.start]])

    def predicates(self) -> pa.ListArray:
        batch, index = self._batch, self._index
        if batch.fuller_forest is None:
            analysis = self._analysis
        else:
            vars(self).pop("_analysis", None)  # two at once would double the memory
            batch = replace(batch, forest=mended_forest(batch.fuller_forest, self._tokens))
            analysis = analyse(batch, link(batch), self._tokens)
        return predicate_rows(batch, analysis, index, self._lemmas, self._writer)
