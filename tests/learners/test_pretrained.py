import shutil

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, RobertaConfig, RobertaModel

from clausefunc.errors import ClausefuncError
from clausefunc.learners.neural.export import to_arrays
from clausefunc.learners.neural.settings import AdapterSettings
from clausefunc.learners.pretrained.base import FOLDER_VARIABLE, Base
from clausefunc.learners.pretrained.encoder import WordEncoder
from clausefunc.learners.pretrained.export import graph_without_weights
from clausefunc.learners.pretrained.merging import merge
from clausefunc.learners.pretrained.products import AdaptedLinear
from clausefunc.learners.pretrained.runtime import ContextualVectors
from clausefunc.learners.pretrained.subwords import Subwords

SETTINGS = AdapterSettings(base_layers=2, unadapted_layers=1, rank=4, embedding_size=16)
NAMES, WORDS, LENGTHS = ["ab", "c", "def"], np.array([1, 0, 1, 2]), np.array([1, 3])


def relative_error(found, wanted):
    return float(np.linalg.norm(found - wanted) / np.linalg.norm(wanted))


def encoder_and_input(base):
    torch.manual_seed(1)
    given = Subwords(Tokenizer.from_str(base.tokeniser), NAMES).of(WORDS, LENGTHS)
    return WordEncoder.to_train(base.weights(2), base.config, SETTINGS), given


def test_a_word_is_known_by_its_first_and_last_subword(encoder):
    _, given = encoder_and_input(Base.find(encoder))
    tokeniser = Tokenizer.from_file(f"{encoder}/tokenizer.json")
    assert given.ids.tolist() == tokeniser.encode("c").ids + tokeniser.encode("ab c def").ids
    assert given.word_ends.tolist() == [[1, 1], [4, 5], [6, 6], [7, 9]]


def test_a_sentence_never_has_more_subwords_than_the_base_has_positions(encoder):
    subwords = Subwords(Tokenizer.from_file(f"{encoder}/tokenizer.json"), ["abcdefghij", "\u200d"])
    given = subwords.of(np.arange(200) % 2, np.array([200]))
    assert (len(given.word_ends), given.positions.max() < 512) == (200, True)


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@torch.no_grad()
def test_an_untrained_adapter_gives_the_states_of_transformers(kind, encoder, tmp_path):
    shutil.copytree(encoder, tmp_path, dirs_exist_ok=True)
    if kind == "roberta":
        sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
        config = RobertaConfig(vocab_size=60, num_hidden_layers=2, initializer_range=0.2, **sizes)
        RobertaModel(config).save_pretrained(tmp_path)
    ours, given = encoder_and_input(Base.find(str(tmp_path)))
    theirs = AutoModel.from_pretrained(tmp_path).eval()
    wanted = [theirs(torch.as_tensor(ids[None]))[0][0] for ids in np.split(given.ids, [3])]
    found = ours.adapted(*map(torch.as_tensor, given[:4]))
    assert relative_error(found.numpy(), torch.cat(wanted).numpy()) < 0.05


def test_the_gradient_in_8_bits_is_close_to_the_exact_one():
    random = np.random.default_rng(1)
    weight = random.normal(size=(24, 40)).astype("f")
    product = AdaptedLinear({"weight": weight, "bias": np.zeros(24, "f")}, "", rank=2)
    rows = torch.randn(9, 40, requires_grad=True)
    outer = random.normal(size=(9, 24)).astype("f") * np.logspace(-8, 0, 9, dtype="f")[:, None]
    product(rows).backward(torch.from_numpy(outer))
    assert max(map(relative_error, rows.grad.numpy(), outer @ weight)) < 0.03


@torch.no_grad()
def test_the_merged_graph_agrees_with_the_adapter(encoder):
    base = Base.find(encoder)
    network, given = encoder_and_input(base)
    before = network(*map(torch.as_tensor, given)).numpy()
    for name, parameter in network.named_parameters():
        if name.endswith(".up"):
            parameter.normal_(std=0.3)
    after = network(*map(torch.as_tensor, given)).numpy()
    merged = merge(base.weights(2), to_arrays(network))
    graph, names = graph_without_weights(merged, base.config, 2, given)
    vectors = ContextualVectors(graph, {name: merged[name] for name in names}, base.tokeniser, 16)
    found = vectors(NAMES, WORDS, np.array([0, 1, 4]))[:-1]
    assert relative_error(found, after) < 0.1 < relative_error(before, after)


def test_a_named_folder_must_hold_the_very_base(encoder, tmp_path, monkeypatch):
    pin = {**Base.find(encoder).pin, "name": "somewhere/else"}
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ClausefuncError, match=r"lacks config\.json"):
        Base.pinned(pin)
    shutil.copytree(encoder, tmp_path, dirs_exist_ok=True)
    assert Base.pinned(pin).folder == tmp_path
    with open(tmp_path / "model.safetensors", "ab") as file:
        file.write(b" ")
    with pytest.raises(ClausefuncError, match=r"model\.safetensors is not the file"):
        Base.pinned(pin)
