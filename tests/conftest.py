import string
import sys

import pytest

from tests import helpers


@pytest.fixture(scope="session")
def spark():
    from clausefunc.spark.session import open_session

    # These queries are tiny, so compiling them would take longer than running them.
    quick = {
        "spark.master": "local[2]",
        "spark.driver.extraJavaOptions": (
            "-XX:+UseSerialGC -XX:MetaspaceSize=512m "
            "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m"
        ),
        "spark.sql.codegen.cache.maxEntries": "5000",
    }
    with open_session(quick) as session:
        yield session


def pytest_collection_modifyitems(items):
    for item in items:
        if "spark" in item.fixturenames:
            item.add_marker("spark")


@pytest.fixture(scope="session")
def corpora():
    folder = helpers.ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs CoNLL-2001, MASC and CRAFT in ../shared/data, see docs/training.md")
    return folder


@pytest.fixture(scope="session")
def tagger():
    import clausefunc

    return clausefunc.load()


@pytest.fixture(scope="session")
def treebank(tmp_path_factory):
    path = tmp_path_factory.mktemp("treebank") / "train.mrg"
    path.write_text(helpers.random_treebank(seed=1, sentences=300))
    return path


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A folder with a tiny, untrained BERT whose subwords are letters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    subwords = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    folder = str(tmp_path_factory.mktemp("encoder"))
    torch.manual_seed(1)
    config = BertConfig(
        vocab_size=len(subwords), num_hidden_layers=2, initializer_range=0.2, **sizes
    )
    BertModel(config).save_pretrained(folder)
    BertTokenizer({piece: number for number, piece in enumerate(subwords)}).save_pretrained(folder)
    with pytest.MonkeyPatch.context() as patch:  # keeps what is merged out of the user's cache
        cache = tmp_path_factory.mktemp("cache")
        patch.setattr("clausefunc.taggers.spans.accurate.cache_folder", lambda: cache)
        yield folder


@pytest.fixture(scope="session")
def accurate_model(encoder, treebank, tmp_path_factory):
    """The folder of an accurate parser over the tiny base."""
    import clausefunc

    out = tmp_path_factory.mktemp("accurate") / "model"
    settings = {**helpers.QUICK_ADAPTER, "base": encoder}
    clausefunc.train("parser", treebank, learner="accurate", settings=settings, out=out)
    return str(out)


@pytest.fixture
def cli(capfd):
    """Runs a command in this process, so that Spark commands share one session."""
    import pandas  # noqa: F401  keeps the commands from hiding it from later tests

    from clausefunc.cli import main

    def run(*arguments):
        capfd.readouterr()
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:  # noqa: PT012
            patch.setattr(sys, "argv", ["clausefunc", *map(str, arguments)])
            main()
        sys.stdout.flush()
        return helpers.Result(stop.value.code or 0, *capfd.readouterr())

    return run
