"""A loaded set of models."""

import os
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from clausefunc.api.results import Document, Sentence
from clausefunc.errors import InputError
from clausefunc.reading.blocks import TEXT, TREES, ReadOptions, Syntax
from clausefunc.results.rows import sentence_rows
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.texts import tag_strings


class Tagger:
    """Safe to share among threads. Input that cannot be read raises `InputError`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    def tag(self, text: str, *, sentence_per_line: bool = False) -> Document:
        return next(self.tag_many([text], sentence_per_line=sentence_per_line))

    def tag_many(
        self, texts: Iterable[str], *, sentence_per_line: bool = False
    ) -> Iterator[Document]:
        """Much faster than calling `tag` on each."""
        if isinstance(texts, str):
            raise TypeError("tag_many takes several strings; for one, use tag")
        return self._documents(texts, TEXT, ReadOptions(sentence_per_line=sentence_per_line))

    def tag_tokens(self, tokens: Sequence[str]) -> Sentence:
        """One sentence, whose tokens are kept as they are."""
        if isinstance(tokens, str) or not all(token.strip() for token in tokens):
            raise InputError("tag_tokens takes a list of tokens, none of them blank")
        batch = self._pipeline.tag(Batch.of_lists([tokens]))
        model_id = self._pipeline.model_id(trees_given=False)
        return Document(sentence_rows(batch, np.ones(1, np.int64), model_id))[0]

    def tag_tree(self, tree: object) -> Sentence:
        """Adds function tags to one bracketed tree: a string, or anything that prints as one."""
        document = next(self._documents([str(tree)], TREES, ReadOptions()))
        if len(document) != 1:
            raise InputError(f"tag_tree takes one tree, and this has {len(document)}")
        return document[0]

    def _documents(
        self, strings: Iterable[str], syntax: Syntax, options: ReadOptions
    ) -> Iterator[Document]:
        for sentences, rejects in tag_strings(self._pipeline, strings, syntax, options):
            refused = {reject.block: reject for reject in reversed(rejects)}
            for place, rows in enumerate(sentences):
                if reject := refused.get(place):
                    raise InputError(f"line {reject.line}: {reject.reason}", reject.line)
                yield Document(rows.values)


def load(*models: str | os.PathLike[str], keep_tags: bool = False) -> Tagger:
    """Each model folder supplies its own layer, and the bundled model the rest.

    With `keep_tags`, the function tags on given trees stay, and only missing ones are filled in.
    """
    return Tagger(Pipeline.load(map(str, models), Storage(), keep_tags=keep_tags))
