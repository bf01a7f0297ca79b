"""Trains the bundled sentence splitter anew, in about three minutes on one core.

    python -m scripts.train_splitter DIR      DIR holds masc/, craft/ and text/

It learns from the raw text of MASC's and CRAFT's training sets, cut as their trees are. A first
splitter then cuts the plain text, and the final one learns from all three.
"""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import typer

from benchmarks.alignment import Aligned, documents
from clausefunc.arrays import Floats, Ints
from clausefunc.features.words import Lexicon
from clausefunc.learners.neural.runtime import Table
from clausefunc.models import BUNDLED, Model, bundled
from clausefunc.reading.text.cleaning import clean
from clausefunc.reading.text.runs import LINE, NO_GAP, PARAGRAPH, Runs
from clausefunc.reading.text.splitter import Splitter
from clausefunc.storage import Storage
from clausefunc.taggers.sentences.training import LEARNER, SplitterSettings, learn, untrained
from clausefunc.taggers.sentences.variants import Passage, Sentence, has_stop
from scripts.embellishing import Embellisher

SETTINGS = SplitterSettings(epochs=30, learning_rate=0.018)
VECTOR_SIZE, HIDDEN_SIZE = 24, 64
# Sentences in an epoch.
DRAWN = {"masc": 36_000, "craft": 8_000, "text": 50_000}
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?\.?")
_INNER_END = re.compile(
    r"""\b(?P<word>[A-Za-z']++)(?P<stop>[.?!]|[?!]++|\.["”])(?P<gap>\s++)(?=["“]?[A-Za-z])"""
)
_SHORT_WORDS = set("am be do go hi hm is it me mm oh ok on so to uh um up us".split())
_ALSO_ABBREVIATIONS = set(
    "app art ave bull cir col cont corp esp trans var ver dec dept drs est etc ext fed fig figs "
    "gen gov inc jan lab ltd mar "
    "mass max med min mol nat nov oct prof pub ref reg rep res rev sci sec sen sept sgt stat "
    "vol".split()
)
_SPEAKER_IN_SENTENCE = re.compile("movie-script|face-to-face")  # as these genres' trees have it
_SPACED_CLITIC = re.compile(r" (?='(?:s|m|d|ll|re|ve)\b)")


def main(data: Path, out: Path = BUNDLED / "sentences") -> None:
    texts = plain_texts(data)
    treebanks = {name: list(treebank(data, name)) for name in ("masc", "craft")}
    counts = count_words([*texts, *(doc.text for docs in treebanks.values() for doc in docs)])
    start = untrained(*first_vectors(counts), HIDDEN_SIZE, SETTINGS.seed)
    whole = whole_words(counts)
    sources = {
        name: cut_further((s for document in docs for s in gold_sentences(document, start)), whole)
        for name, docs in treebanks.items()
    }
    first = learn(start, partial(draw, sources, counts), replace(SETTINGS, epochs=4))
    sources["text"] = cut_further((s for t in texts for s in judged_sentences(t, first)), whole)
    splitter = learn(start, partial(draw, sources, counts), SETTINGS)
    model = Model.of(LEARNER.layer, LEARNER.name, asdict(SETTINGS), splitter.parts())
    model.save(str(out), Storage())


def plain_texts(data: Path) -> list[str]:
    texts = (gzip.decompress(file.read_bytes()).decode() for file in sorted(data.glob("text/*.gz")))
    return [_SPACED_CLITIC.sub("", text) for text in texts]


def treebank(data: Path, name: str) -> Iterator[Aligned]:
    genres = (data / "masc/genres.tsv").read_text().splitlines()
    left_out = {line.split("\t")[0] for line in genres if _SPEAKER_IN_SENTENCE.search(line)}
    return (each for each in documents(data / name, "train") if each.name not in left_out)


def count_words(texts: Iterable[str]) -> Counter[str]:
    """Those before a stop are counted with it too."""
    text = " ".join(texts).lower().replace("’", "'")
    counts = Counter(_WORD.findall(text))
    counts.update({word[:-1]: count for word, count in counts.items() if word[-1] == "."})
    return counts


def whole_words(counts: Counter[str]) -> set[str]:
    """Those that are surely no abbreviations, since they mostly come without a stop."""
    usual = (word for word, count in counts.items() if counts[word + "."] < 0.55 * count)
    return {word for word in usual if len(word) > 2} - _ALSO_ABBREVIATIONS | _SHORT_WORDS


def cut_further(sentences: Iterable[Sentence], whole: set[str]) -> list[Sentence]:
    """One tree often holds a whole tweet or quotation, which would teach that stops mean little."""
    parts = []
    for text, gap in sentences:
        start = 0
        for end in _INNER_END.finditer(text):
            is_name = end["word"].istitle() and text[end.end()].islower()  # Yahoo! is
            if end["word"].lower() in whole if "." in end["stop"] else not is_name:
                parts.append(Sentence(text[start : end.start("gap")], end["gap"]))
                start = end.end()
        parts.append(Sentence(text[start:], gap))
    return parts


def first_vectors(counts: Counter[str]) -> tuple[list[str], Floats]:
    """The words to know, and the main axes of what the bundled parser has learned of them."""
    parser = bundled("parser")
    lexicon = Lexicon.from_json(parser.json("lexicon"))
    words = {word for word, count in counts.items() if count >= 4}
    words |= {word.replace("'", "") for word in words} | {"", "0", "00", "000", "0000"}
    words |= {word for word in (*lexicon.subwords, *lexicon.words) if re.fullmatch("[a-z.]+", word)}
    known = sorted({word.strip(".") for word in words} | {"u.s", "e.g", "i.e", "a.m", "p.m"})
    vectors = Table(**parser.arrays("table")).sums(lexicon.rows(known))[:-1]
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -VECTOR_SIZE:]
    return known, 0.3 * vectors @ axes / (vectors @ axes).std()


def gold_sentences(document: Aligned, splitter: Splitter) -> Iterator[Sentence]:
    """What the trees leave out, such as a mail's header, is a sentence a line."""
    cleaned, offsets = clean([document.text], splitter), document.gold.offsets
    runs = Runs.of(cleaned.text)
    sentence = np.full(len(document.text) + 2, -1)
    for number, span in enumerate(map(document.span, offsets[:-1], offsets[1:])):
        if span and span[1] - span[0] < 3000:  # a longer one is wrongly aligned
            sentence[slice(*span)] = number
    starts, ends = cleaned.in_source(runs.starts, runs.ends)
    of_run = np.maximum(sentence[starts], sentence[ends - 1])
    is_left_out = (of_run < 0) | (np.roll(of_run, 1) < 0)
    opens = np.where(is_left_out, runs.gaps >= LINE, of_run != np.roll(of_run, 1))
    firsts = np.flatnonzero(opens | (runs.gaps == PARAGRAPH))
    for first, found in zip(firsts, _sentences(cleaned.text, runs.starts[firsts]), strict=True):
        is_prose = len(found.text.split()) > 8 or has_stop(found.text)
        if of_run[first] >= 0 or not is_prose:
            yield found


def judged_sentences(text: str, splitter: Splitter) -> Iterator[Sentence]:
    """Only ends at a stop are trusted. Fragments of speech and of lists are left out."""
    text = clean([text], splitter).text
    runs = Runs.of(text)
    firsts = np.flatnonzero(splitter.sentence_starts(runs) & (runs.gaps != NO_GAP))
    sentences = _sentences(text, runs.starts[firsts])
    pending = ""
    for sentence, gap in sentences:
        if has_stop(sentence) and not (pending + sentence)[0].islower():
            yield Sentence(pending + sentence, gap)
        pending = "" if has_stop(sentence) or "\n" in gap else pending + sentence + gap


def _sentences(text: str, starts: Ints) -> Iterator[Sentence]:
    for start, end in pairwise([*starts.tolist(), len(text)]):
        sentence = text[start:end].rstrip()
        yield Sentence(sentence, text[start + len(sentence) : end])


def draw(
    sources: dict[str, list[Sentence]], counts: Counter[str], dice: Random
) -> Iterator[Passage]:
    common = {word for word, count in counts.items() if count > 60 and word.isalpha()}
    embellish = Embellisher(common, sorted(word for word in common if len(word) > 6), dice)
    for name, sentences in sources.items():
        drawn = 0
        while drawn < DRAWN[name]:
            start, size = dice.randrange(len(sentences)), dice.choice([2, 3, 5, 8, 12, 20])
            drawn += size
            yield embellish(sentences[start : start + size])


if __name__ == "__main__":
    typer.run(main)
