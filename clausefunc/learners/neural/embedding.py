"""Word vectors while they are being learned, started from a pretrained encoder's."""

from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor, nn

from clausefunc.arrays import Floats
from clausefunc.errors import ClausefuncError

_PIECE_COLUMNS = 2  # see Lexicon.rows


def pretrained_pieces(name: str) -> tuple[list[str], Floats]:
    """The WordPiece vocabulary and input vectors of an uncased BERT-like encoder."""
    if not name:
        return [], np.zeros((0, 1), np.float32)
    try:
        vocabulary, weights = (
            Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
            for file in ("vocab.txt", "model.safetensors")
        )
        pieces = vocabulary.read_text("utf-8").rstrip("\n").split("\n")
        with safe_open(weights, "np") as tensors:
            (key,) = (key for key in list(tensors.keys()) if key.endswith("word_embeddings.weight"))
            vectors = tensors.get_tensor(key).astype(np.float32)
    except Exception as error:  # the hub's client has no common base for its failures
        raise ClausefuncError(
            f"cannot load word vectors from {name}: {error}\n"
            "Name a folder with --set vectors=DIR, or train without them: --set vectors="
        ) from error
    useful = [row for row, piece in enumerate(pieces) if piece < "\u2e80" and piece[:2] != "[u"]
    centred = vectors[useful] - vectors[useful].mean(0)
    return [pieces[row] for row in useful], centred / np.linalg.norm(centred, axis=1, keepdims=True)


class Embedding(nn.Module):
    """The table of a `Lexicon`. Pieces keep their pretrained vectors and share one projection, so
    what is learned about "Monday" carries over to a "Thursday" that training never met.
    """

    pretrained: Tensor

    def __init__(self, pretrained: Floats, rows: int, size: int, word_dropout: float) -> None:
        super().__init__()
        self.word_dropout = word_dropout
        padded = nn.functional.pad(torch.from_numpy(pretrained), (0, 0, 1, 0))
        self.register_buffer("pretrained", padded, persistent=False)
        self.projection = nn.Linear(pretrained.shape[1], size, bias=False)
        nn.init.normal_(self.projection.weight, std=0.4)
        self.learned = nn.Parameter(torch.zeros(rows - len(pretrained), size))

    @classmethod
    def resume(cls, table: Floats, pieces: int, word_dropout: float) -> "Embedding":
        """Go on from a stored table."""
        size = table.shape[1]
        embedding = cls(table[1 : 1 + pieces], len(table), size, word_dropout)
        with torch.no_grad():
            embedding.projection.weight.copy_(torch.eye(size))
            embedding.projection.requires_grad_(False)
            embedding.learned[1:] = torch.from_numpy(table[1 + pieces :])
        return embedding

    def forward(self, rows: Tensor) -> Tensor:
        """(..., columns of Lexicon.rows) -> (..., size)"""
        flat = rows.flatten(0, -2)
        pieces = flat[:, :_PIECE_COLUMNS]
        learned = (flat[:, _PIECE_COLUMNS:] - len(self.pretrained) + 1).clamp(min=0)
        # A word forgets itself now and then, so that spelling and context learn to stand in.
        draw = torch.rand(len(flat), 1)
        pieces = pieces * (draw > self.word_dropout / 3)
        learned[:, :1] *= draw > self.word_dropout * 2
        learned[:, 2:] *= torch.rand(learned[:, 2:].shape) > self.word_dropout
        bag = nn.functional.embedding_bag
        vectors: Tensor = self.projection(bag(pieces, self.pretrained, mode="sum"))
        vectors = vectors + bag(learned, self.learned, mode="sum", padding_idx=0)
        return vectors.unflatten(0, rows.shape[:-1])

    @torch.no_grad()
    def table(self) -> Floats:
        return torch.cat([self.projection(self.pretrained), self.learned[1:]]).numpy()
