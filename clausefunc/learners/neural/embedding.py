"""Word vectors while they are being learned, started from a pretrained encoder's."""

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn

from clausefunc.arrays import Floats, Ints
from clausefunc.errors import ClausefuncError
from clausefunc.features.words import AFFIX_COLUMNS, SUBWORD_COLUMNS, WORD_COLUMN
from clausefunc.learners.hub import model_file
from clausefunc.learners.neural.span_network import Sentences

_FIRST_CJK_CHARACTER = "\u2e80"


def pretrained_subwords(name: str) -> tuple[list[str], Floats]:
    """The WordPiece vocabulary and input vectors of an uncased BERT-like encoder."""
    if not name:
        return [], np.zeros((0, 1), np.float32)
    try:
        vocabulary, weights = model_file(name, "vocab.txt"), model_file(name, "model.safetensors")
        subwords = vocabulary.read_text("utf-8").rstrip("\n").split("\n")
        with safe_open(weights, "np") as tensors:
            (key,) = (key for key in list(tensors.keys()) if key.endswith("word_embeddings.weight"))
            vectors = tensors.get_tensor(key).astype(np.float32)
    except Exception as error:  # the hub's client has no common base for its failures
        raise ClausefuncError(
            f"cannot load word vectors from {name}: {error}\n"
            "Name a folder with --set vectors=DIR, or train without them: --set vectors="
        ) from error
    useful = [row for row, subword in enumerate(subwords) if _may_occur_in_english(subword)]
    centred = vectors[useful] - vectors[useful].mean(0)
    of_unit_length = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    return [subwords[row] for row in useful], of_unit_length


def _may_occur_in_english(subword: str) -> bool:
    return subword < _FIRST_CJK_CHARACTER and not subword.startswith("[unused")


class Embedding(nn.Module):
    """The table of a `Lexicon`, in two parts that each begin with a row of zeros.

    Subwords keep their `pretrained` vectors and share one projection, so what is learned about
    "Monday" carries over to a "Thursday" that training never met. The other rows are `learned`.
    """

    pretrained: Tensor

    def __init__(self, pretrained: Floats, rows: int, size: int, word_dropout: float) -> None:
        super().__init__()
        self.word_dropout, self.subword_count = word_dropout, len(pretrained)
        after_zeros = nn.functional.pad(torch.from_numpy(pretrained), (0, 0, 1, 0))
        self.register_buffer("pretrained", after_zeros, persistent=False)
        self.projection = nn.Linear(pretrained.shape[1], size, bias=False)
        nn.init.normal_(self.projection.weight, std=0.4)
        self.learned = nn.Parameter(torch.zeros(rows - self.subword_count, size))

    @classmethod
    def resume(cls, table: Floats, subword_count: int, word_dropout: float) -> "Embedding":
        """Go on from a stored table, whose subwords are projected already."""
        of_subwords, learned = np.split(table[1:], [subword_count])
        size = table.shape[1]
        embedding = cls(of_subwords, len(table), size, word_dropout)
        with torch.no_grad():
            embedding.projection.weight.copy_(torch.eye(size))
            embedding.projection.requires_grad_(False)
            embedding.learned[1:] = torch.from_numpy(learned)
        return embedding

    def forward(self, rows: Tensor) -> Tensor:
        """(word, column of `Lexicon.rows`) -> (word, unit)"""
        rows = self._forget_some(rows)
        subword_rows = rows[:, SUBWORD_COLUMNS]
        learned_rows = (rows[:, SUBWORD_COLUMNS.stop :] - self.subword_count).clamp(min=0)
        add_up = nn.functional.embedding_bag
        vectors: Tensor = self.projection(add_up(subword_rows, self.pretrained, mode="sum"))
        return vectors + add_up(learned_rows, self.learned, mode="sum", padding_idx=0)

    def _forget_some(self, rows: Tensor) -> Tensor:
        """A word loses its own vectors now and then, so that spelling and context stand in."""
        rows, luck = rows.clone(), torch.rand(len(rows))
        rows[luck < self.word_dropout * 2, WORD_COLUMN] = 0
        rows[luck < self.word_dropout / 3, SUBWORD_COLUMNS] = 0
        affixes = rows[:, AFFIX_COLUMNS]
        affixes[torch.rand(affixes.shape) < self.word_dropout] = 0
        return rows

    @torch.no_grad()
    def table(self) -> Floats:
        return torch.cat([self.projection(self.pretrained), self.learned[1:]]).numpy()


class TableEmbedding(nn.Module):
    """An `Embedding` as the span network's, which knows words by their codes."""

    rows: Tensor

    def __init__(self, embedding: Embedding, rows: Ints) -> None:
        """`rows` has the lexicon's rows for each code."""
        super().__init__()
        self.table = embedding
        self.register_buffer("rows", torch.from_numpy(rows), persistent=False)

    def forward(self, sentences: Sentences) -> Tensor:
        vectors: Tensor = self.table(self.rows[torch.as_tensor(sentences.words)])
        return vectors
