import numpy as np
import pytest
import torch
from transformers import BertTokenizer

from clausefunc.errors import ClausefuncError
from clausefunc.learners.neural.settings import SpanSettings
from clausefunc.learners.neural.span_network import Sentences
from clausefunc.learners.neural.teacher import Teacher
from clausefunc.syntax.batch import Batch
from tests.helpers import QUICK_NETWORK, fit, parse, random_treebank, scores, trees

CLASSES = {"tokens": ["NN"], "chains": ["S"], "tags": [""]}


def test_the_text_teaches_what_one_pass_over_the_treebank_cannot(encoder):
    treebank, text, gold = (trees(random_treebank(*how)) for how in [(1, 40), (2, 900), (3, 60)])
    settings = {**QUICK_NETWORK, "epochs": 1, "learning_rate": 0.04, "text_ratio": 50}
    settings |= {"teacher": encoder, "teacher_epochs": 15}
    words = Batch.of_tokens(text.words, text.offsets)
    alone, taught = (fit("parser", "network", treebank, text=t, **settings) for t in (None, words))
    brackets = "brackets", "given tokens"
    assert scores(alone, gold)[brackets] < 50
    assert scores(taught, gold)[brackets] > 90


def test_text_with_only_endless_sentences_is_refused():
    treebank, text = trees(random_treebank(1, 5)), parse("text", "and so on " * 100).batch
    with pytest.raises(ClausefuncError, match="no sentence of at most 200 tokens"):
        fit("parser", "network", treebank, text=text, **QUICK_NETWORK)


def test_a_word_gets_the_states_at_its_first_and_last_piece(encoder):
    teacher = Teacher(["ab", "c", "def"], SpanSettings(teacher=encoder), CLASSES).eval()
    teacher.projection = torch.nn.Linear(32, 384, bias=False)
    torch.nn.init.eye_(teacher.projection.weight)
    found = teacher.embed(Sentences(np.array([1, 3]), np.array([1, 0, 1, 2])))[:, :32]

    def alone(text, pieces):
        ids = BertTokenizer.from_pretrained(encoder)(text, return_tensors="pt")["input_ids"]
        return teacher.fine_tuned(ids)[0][0, pieces].view(-1, 32)

    wanted = torch.cat([alone("c", [1, 1]), alone("ab c def", [1, 2, 3, 3, 4, 6])])
    torch.testing.assert_close(found, wanted)


def test_a_sentence_may_have_more_pieces_than_the_encoder_has_positions(encoder):
    teacher = Teacher(["abcdefghij", "\u200d"], SpanSettings(teacher=encoder), CLASSES).eval()
    lesson = teacher.teach(Sentences(np.array([200]), np.arange(200) % 2), share=1)
    assert len(lesson.token_class) == 200


def test_a_missing_teacher_gets_a_plain_message(tmp_path):
    with pytest.raises(ClausefuncError, match="cannot load the teacher"):
        Teacher(["a"], SpanSettings(teacher=str(tmp_path)), CLASSES)
