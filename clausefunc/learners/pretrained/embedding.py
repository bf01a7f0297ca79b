"""The adapted encoder as the span network's embedding."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from clausefunc.learners.neural.span_network import Sentences
from clausefunc.learners.pretrained.encoder import WordEncoder
from clausefunc.learners.pretrained.subwords import Subwords


class ContextualEmbedding(nn.Module):
    def __init__(self, encoder: WordEncoder, tokeniser: str, words: Sequence[str]) -> None:
        """`words` are the names of the codes in the sentences to come."""
        super().__init__()
        self.encoder, self.subwords = encoder, Subwords(Tokenizer.from_str(tokeniser), words)

    def forward(self, sentences: Sentences) -> Tensor:
        inputs = self.subwords.of(sentences.words, sentences.lengths)
        vectors: Tensor = self.encoder(*map(torch.as_tensor, inputs))
        return vectors
