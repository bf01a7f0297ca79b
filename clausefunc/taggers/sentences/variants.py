"""The same sentences as other people would have typed, wrapped or pasted them."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple


class Sentence(NamedTuple):
    text: str
    gap: str = " "  # the white space after it


Passage = list[Sentence]
_ENDS_IN_STOP = re.compile(r"""[.?!…]["'”’)\]]*$""")
_FINAL_STOP = re.compile(r"(?<=\w\w)\.$")
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
_LINE_BREAK = re.compile(r"\s*\n\s*")


def vary(passage: Passage, dice: Random) -> Passage:
    for change, chance in _CHANGES:
        if dice.random() < chance:
            passage = change(passage, dice)
    return passage


def has_stop(sentence: str) -> bool:
    return bool(_ENDS_IN_STOP.search(sentence[-6:]))


def _on_one_line(sentence: str) -> str:
    return _LINE_BREAK.sub(" ", sentence) if "\n" in sentence else sentence


def _laid_out_anew(passage: Passage, dice: Random) -> Passage:
    layout = dice.choices([_run_together, _wrapped, _line_by_line, _single_breaks], [9, 5, 1, 3])[0]
    return layout([Sentence(_on_one_line(text), gap) for text, gap in passage], dice)


def _run_together(passage: Passage, dice: Random) -> Passage:
    keeps_paragraphs = dice.random() < 0.6
    return [
        Sentence(text, gap if keeps_paragraphs and gap.count("\n") > 1 else " ")
        for text, gap in passage
    ]


def _line_by_line(passage: Passage, dice: Random) -> Passage:
    return [Sentence(text, "\n") for text, _ in passage]


def _single_breaks(passage: Passage, dice: Random) -> Passage:
    """A line for each paragraph, and now and then a stray break within a sentence."""

    share = dice.choice([0.05, 0.2, 0.9])

    def broken(text: str) -> str:
        at = text.find(" ", dice.randrange(len(text))) if dice.random() < share else -1
        return text if at < 0 else f"{text[:at]}\n{text[at + 1 :]}"

    return [Sentence(broken(text), "\n" if "\n" in gap else " ") for text, gap in passage]


def _wrapped(passage: Passage, dice: Random) -> Passage:
    width, raggedness = dice.triangular(20, 130, 70), dice.choice([0, 0, 4, 15])
    line_break = dice.choice(["\n", "\n", "\n  "])
    paragraph_break = dice.choice([line_break, line_break + "    ", "\n\n", "\n\n"])
    wrapped, column = list[Sentence](), 0
    for text, gap in passage:
        words = text.split(" ")
        for number, word in enumerate(words):
            if column and column + len(word) > width - raggedness * dice.random():
                column = 0
                if number:
                    words[number] = line_break + word
                else:
                    wrapped[-1] = Sentence(wrapped[-1].text, line_break)
            column += len(word) + 1
        if gap.count("\n") > 1:
            gap, column = paragraph_break, 0
        elif "\n" in gap and not has_stop(text):  # a heading, and perhaps a dateline was cut below
            gap, column = line_break, 0 if dice.random() < 0.7 else dice.randrange(int(width) // 2)
        else:
            gap = " "
        wrapped.append(Sentence(" ".join(words), gap))
    return wrapped


def _without_stops(passage: Passage, dice: Random) -> Passage:
    share = dice.choice([0.2, 0.5, 1])
    return [
        Sentence(_FINAL_STOP.sub("", text) if dice.random() < share else text, gap)
        for text, gap in passage
    ]


def _without_spaces(passage: Passage, dice: Random) -> Passage:
    return [
        Sentence(text, "" if gap == " " and has_stop(text) and dice.random() < 0.6 else gap)
        for text, gap in passage
    ]


def _without_apostrophes(passage: Passage, dice: Random) -> Passage:
    return [Sentence(_APOSTROPHE.sub("", text), gap) for text, gap in passage]


def _recased(passage: Passage, dice: Random) -> Passage:
    def lower_start(text: str) -> str:
        return text[0].lower() + text[1:] if dice.random() < 0.6 else text

    spellings: list[Callable[[str], str]] = [str.lower, str.upper, lower_start]
    spell = dice.choices(spellings, [20, 4, 3])[0]
    return [Sentence(spell(text), gap) for text, gap in passage]


# Each with the share of passages that it changes.
_CHANGES = (
    (_without_stops, 0.07),
    (_laid_out_anew, 0.7),
    (_without_spaces, 0.05),
    (_without_apostrophes, 0.12),
    (_recased, 0.33),
)
