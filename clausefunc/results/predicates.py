"""The `predicates` of a row."""

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Floats, Ints
from clausefunc.arrow import from_numpy, lists, string_buffers, substrings
from clausefunc.results import schema
from clausefunc.results.clauses import ClauseIndex
from clausefunc.results.structs import index_from, struct_of, token_span
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.grammar.analysis import Analysis, find_predicates
from clausefunc.syntax.grammar.passages import Writer
from clausefunc.syntax.grammar.tree import (
    Aspect,
    Mood,
    Relation,
    Role,
    Table,
    Tense,
    field,
    names_of,
)
from clausefunc.syntax.labels import tag_of

_ROLES_WITH_A_COLUMN = (Role.SUBJECT, Role.OBJECT, Role.RECIPIENT, Role.COMPLEMENT, Role.AGENT)
_RIGHT_ON_SURE_BRACKETS = 0.96  # the share of rows, on masc/dev


def predicate_rows(
    batch: Batch, analysis: Analysis, clauses: ClauseIndex, lemmas: Symbols, writer: Writer
) -> pa.ListArray:
    tree = analysis.tree
    predicates, arguments, tokens, passage_offsets = find_predicates(analysis)
    passages = writer.tidy(tokens, passage_offsets, is_whole=False)
    data, bounds = string_buffers(writer.write(passages))

    def texts(passage: Ints) -> pa.StringArray:
        start, end = bounds[passage], bounds[passage + 1]
        return substrings(data, start, end, valid=start < end)

    first, stop = passages.offsets[arguments.passage], passages.offsets[arguments.passage + 1]
    has_words = first < stop
    predicate, role, item, is_understood, passage = (column[has_words] for column in arguments)
    function = tag_of(tree["tags"][item], "form_function")
    argument_columns = {
        "role": names_of(Role, role),
        "function": function.strings(valid=function.codes > 0),
        "text": texts(passage),
        **token_span(
            batch, passages.tokens[first[has_words]], passages.tokens[stop[has_words] - 1] + 1
        ),
        "understood": is_understood > 0,
    }
    argument_offsets = np.searchsorted(predicate, np.arange(len(predicates) + 1))
    passage_by_role = np.zeros((len(Role) + 1, len(predicates)), np.int64)
    passage_by_role[role, predicate] = passage

    verb, modal = field(tree, "start", predicates["verb"]), predicates["modal"]
    cores, sentence, offsets = (
        tree[predicates["clause"]],
        batch.sentence_of[verb],
        batch.offsets_in(verb),
    )
    confidence = _confidence(analysis, predicates).round(3)
    columns = {
        "clause": index_from(clauses.of_token[verb], clauses.offsets[sentence]),
        "governor": index_from(predicates["governor"] - 1, offsets[sentence]),
        "token": verb - batch.offsets[sentence],
        "verb": texts(predicates["verb_text"]),
        "lemma": lemmas[verb].strings(),
        "particle": texts(predicates["particle_text"]),
        "finite": predicates["is_finite"],
        "tense": names_of(Tense, predicates["tense"]),
        "aspect": names_of(Aspect, predicates["aspect"]),
        "voice": Symbols(predicates["is_passive"] * 1, ["active", "passive"]).strings(),
        "modal": lemmas[tree["start"][modal]].strings(valid=modal > 0),
        "negated": predicates["is_negated"],
        "mood": names_of(Mood, predicates["mood"]),
        **{role.name.lower(): texts(passage_by_role[role]) for role in _ROLES_WITH_A_COLUMN},
        "arguments": lists(argument_offsets, struct_of(schema.ARGUMENT, argument_columns)),
        "marker": texts(predicates["marker_text"]),
        "relation": names_of(Relation, cores["relation"]),
        "asserted": predicates["is_asserted"],
        "speaker": texts(predicates["speaker_text"]),
        "statement": texts(predicates["statement"]),
        "confidence": from_numpy(confidence, pa.float64(), valid=~np.isnan(confidence)),
    }
    return lists(offsets, struct_of(schema.PREDICATE, columns))


def _confidence(analysis: Analysis, predicates: Table) -> Floats:
    """The chance that the verb, subject and object are right, from those of their brackets."""
    phrase = analysis.tree["parent"][predicates["verb"]]
    parts = [predicates["clause"], phrase, predicates["subject"], predicates["object"]]
    chances = analysis.confidence[np.stack(parts)]
    geometric_mean = np.nanprod(chances, axis=0) ** (1 / len(parts))  # a token has no bracket
    return np.where(np.isnan(chances[0]), np.nan, _RIGHT_ON_SURE_BRACKETS * geometric_mean)
