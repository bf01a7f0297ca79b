"""What the corpora lack for the splitter, put into their sentences at random.

The splitter learns the kinds of the patterns, and not only their words, since it also meets made-up
names and words that are cut short at random.
"""

import re
import tomllib
from collections.abc import Callable, Container
from pathlib import Path
from random import Random

from clausefunc.taggers.sentences.variants import Passage, Sentence, has_stop

_PATTERNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_AFTER_HEADLINE = ("\n", "\n", "\n", "\n   ", "\n\n")
_NUMBERINGS = ("{}.", "{})", "({})")
_SLOT = re.compile(r"\{(\w+)\}")
_JOINT = re.compile(
    r"(?<=[a-z]) (?=(?:in|on|at|for|with|and|to|by|is|was|that|from|has|will|last) )"
)
_LONG_WORD = re.compile(r"(?<= )[A-Za-z]{7,}(?= )")
_SMALL_WORDS = frozenset(
    "a an the is are was were has have been of to in for and on at with".split()
)
_LEFT_OUT_OF_HEADLINES = frozenset("a an the is are was were has have been".split())


class Embellisher:
    def __init__(self, common_words: Container[str], long_words: list[str], dice: Random) -> None:
        self._common_words, self._long_words, self._dice = common_words, long_words, dice

    def __call__(self, passage: Passage) -> Passage:
        changes: list[tuple[Callable[[str], str], float, float]] = [
            # with the share of the passages, and of the sentences in those
            (self._with_phrase, 0.2, 0.5),
            (self._with_ending, 0.1, 0.35),
            (self._with_opening, 0.06, 0.3),
            (self._with_word_cut_short, 0.06, 0.4),
            (self._with_inline_list, 0.01, 0.3),
            (self._as_quotation, 0.02, 0.5),
            (self._with_other_mark, 0.04, 0.4),
            (self._strewn_with_emoji, 0.03, 1.0),
            (self._with_emoji, 0.04, 0.4),
            (self._with_footnote, 0.04, 0.5),
            (self._with_quotation_mark_apart, 0.04, 1.0),
            (self._broken_off, 0.01, 0.3),
            (self._without_comma_before_quotation, 0.3, 1.0),
        ]
        roll = self._dice.random
        for change, of_passages, of_sentences in changes:
            if roll() < of_passages:
                passage = [
                    Sentence(
                        change(text) if has_stop(text) and roll() < of_sentences else text, gap
                    )
                    for text, gap in passage
                ]
        if roll() < 0.025:
            passage = self._numbered(passage)
        if roll() < 0.01:
            passage = [Sentence(self._any("dateline")), *passage]
        if roll() < 0.16:
            passage = [*self._headline(passage), *passage]
        for lines, at in (("before_prose", 0), ("after_prose", len(passage))):
            if roll() < 0.08:
                at = at if roll() < 0.7 else self._dice.randrange(len(passage))
                passage = self._with_lines(passage, at, self._any(lines).split(" / "))
        return passage

    def _with_lines(self, passage: Passage, at: int, lines: list[str]) -> Passage:
        above = [Sentence(text, "\n") for text, _ in passage[:at][-1:]]
        added = [Sentence(line, "\n") for line in lines]
        return [*passage[:at][:-1], *above, *added, *passage[at:]]

    def _with_quotation_mark_apart(self, text: str) -> str:
        return f"{text[:-1]} {text[-1]}" if text[-1] in '"”' else text

    def _broken_off(self, text: str) -> str:
        at = text.find(" ", self._dice.randrange(len(text)))
        return text if at < 0 else text[:at].rstrip(",") + self._dice.choice([" —", " --", "—"])

    def _without_comma_before_quotation(self, text: str) -> str:
        return text.replace(', "', ' "').replace(", “", " “")

    def _any(self, name: str) -> str:
        if name == "n":
            return str(self._dice.randrange(1, self._dice.choice([10, 10, 100, 1000])))
        if name == "year":
            return str(self._dice.randrange(1900, 2030))
        if name == "short":
            return (self._cut_short(self._dice.choice(self._long_words)) or "dept").capitalize()
        return _SLOT.sub(lambda slot: self._any(slot[1]), self._dice.choice(_PATTERNS[name]))

    def _cut_short(self, word: str) -> str | None:
        short = word[: self._dice.randint(3, 6)].rstrip("aeiouy")
        return short if len(short) > 1 and short.lower() not in self._common_words else None

    def _with_phrase(self, text: str) -> str:
        if not (joints := [joint.start() for joint in _JOINT.finditer(text)]):
            return text
        at = self._dice.choice(joints)
        phrase = self._any("within" if self._dice.random() < 0.75 else "with_own_stop")
        return text[:at] + (phrase if phrase[0] == "," else " " + phrase) + text[at:]

    def _with_ending(self, text: str) -> str:
        phrase = self._any(self._dice.choice(["with_own_stop", "ending"]))
        ending = phrase if phrase[0] == "," else " " + phrase
        return text[:-1] + ending if text[-1] == "." else text

    def _with_opening(self, text: str) -> str:
        first, _, rest = text.partition(" ")
        is_common = first.lower() in self._common_words and first != "I"
        return f"{self._any('opening')} {first.lower()} {rest}" if is_common and rest else text

    def _with_word_cut_short(self, text: str) -> str:
        word = self._dice.choice(_LONG_WORD.findall(text) or [""])
        short = self._cut_short(word)
        return text.replace(f" {word} ", f" {short}. ", 1) if short else text

    def _with_inline_list(self, text: str) -> str:
        items = re.split(r"(?<=, and) |(?<=,) (?!and)|(?<= to) ", text, maxsplit=3)
        if len(items) < 3:
            return text
        marks = self._marks(len(items) - 1)
        return items[0] + "".join(f" {m} {item}" for m, item in zip(marks, items[1:], strict=True))

    def _as_quotation(self, text: str) -> str:
        if '"' in text or "”" in text or len(text) > 90:
            return text
        if self._dice.random() < 0.4:
            return f'"{text}"'
        tag = self._any("speech_tag")
        return f'"{text[:-1]}{self._dice.choice("?!")}" {tag}'

    def _with_other_mark(self, text: str) -> str:
        return text[:-1] + self._any("mark") if text[-1] in ".!" else text

    def _with_emoji(self, text: str) -> str:
        emoji = self._any("emoji")
        space = "" if not emoji.isascii() and self._dice.random() < 0.4 else " "
        return (text if self._dice.random() < 0.8 else text[:-1]) + space + emoji

    def _strewn_with_emoji(self, text: str) -> str:
        return re.sub(" ", lambda _: self._dice.choices([" ", "🙂 ", " 🙂 "], [16, 1, 1])[0], text)

    def _with_footnote(self, text: str) -> str:
        return text + self._any("footnote") if len(text) > 9 and not text[-2].isdigit() else text

    def _marks(self, count: int) -> list[str]:
        numbering = self._dice.choice(_NUMBERINGS)
        numbers = self._dice.choice(["123456789", "123456789", "abcdefghi", _PATTERNS["roman"][:4]])
        return [numbering.format(numbers[index % len(numbers)]) for index in range(count)]

    def _numbered(self, passage: Passage) -> Passage:
        items = [each for each in passage if each.text[0].isalpha() and has_stop(each.text)]
        gap = self._dice.choice([" ", "\n"])
        marked = zip(self._marks(len(items)), items, strict=True)
        numbered = [Sentence(f"{mark} {item.text}", gap) for mark, item in marked]
        if items and gap == "\n":
            return [
                Sentence(
                    " ".join(
                        self._dice.choice(items).text[:-1].split()[: self._dice.choice([1, 4, 40])]
                    )
                    + ":",
                    gap,
                ),
                *numbered,
            ]
        return numbered or passage

    def _headline(self, passage: Passage) -> Passage:
        """A sentence's first clause in a headline's style."""
        clause = re.split(
            r"[,;:.?!(\"“]| (?:that|which|but|when|who) ", self._dice.choice(passage).text
        )[0]
        words = [word for word in clause.split() if word.lower() not in _LEFT_OUT_OF_HEADLINES][:13]
        while words and words[-1].lower() in _SMALL_WORDS:
            words.pop()
        if len(words) < 2 or not passage[0].text[0].isalnum():
            return []
        if self._dice.random() < 0.3:
            words.insert(self._dice.randint(1, len(words)), self._any("in_headline"))
        titled = " ".join(word if word in _SMALL_WORDS else word.capitalize() for word in words)
        text = self._dice.choice([titled.upper(), titled.upper(), titled, " ".join(words)])
        return [Sentence(text[0].upper() + text[1:], self._dice.choice(_AFTER_HEADLINE))]
