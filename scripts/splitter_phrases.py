"""What the corpora lack for the splitter, put into their sentences at random.

The patterns and word lists were written by a model. The splitter learns their kinds, since it also
meets made-up names and words that are cut short at random.
"""

import re
from collections.abc import Callable, Container
from random import Random

from clausefunc.taggers.sentences.variants import Passage, Sentence, has_stop

_CHOICES = {
    "title": "Mr Mrs Ms Dr Prof Rev Fr Hon Gov Sen Rep Pres Gen Col Lt Maj Capt Sgt Adm Cmdr Det "
    "Supt Messrs Mme Mlle Msgr Pvt Brig Amb Atty Cllr Drs Mx Cpl Pfc St",
    "surname": "Smith Jones Brown Patel Garcia Chen Nguyen Murphy Cohen Khan Lee Walker Young Hill "
    "King Wright Green Baker Adams Kim Silva Rossi Weber Cook Bell Ward Price Wood Stone Long",
    "given": "John Mary David Sarah James Anna Robert Maria Peter Laura Tom Kate Omar Priya",
    "onset": "Bar Kel Mor Dun Ash Tre Wes Hal Pen Ols Gri Fen Lor Stan Vik Zam Ren Cal Oku",
    "coda": "ton ley wick ford man sen ski ez berg ini ova ridge by ard ett ura ane o",
    "firm": "Inc Corp Co Ltd Bros Pty Plc L.P S.A N.V L.L.C",
    "month": "Jan Feb Mar Apr Aug Sept Sep Oct Nov Dec Jun Jul",
    "day": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "wkday": "Mon Tues Wed Thurs Fri Sat Sun",
    "clock": "a.m p.m a.m p.m A.M P.M",
    "zone": "EST GMT ET Eastern CET PST local",
    "land": "U.S U.S U.K U.N E.U U.S.A D.C L.A N.Y",
    "body": "Army Navy Senate Department Embassy Treasury Government Congress Open Supreme "
    "Security "
    "President District officials economy market troops government law",
    "state": "Calif Fla Mass Ill Pa Va Ga Tex Mich Conn N.J N.C Wash Ore Ariz Colo Md Minn Ky",
    "street": "St Ave Blvd Rd Dr Ln Sq Hwy",
    "unit": "ft in lb lbs oz mi yd min hr hrs sec tsp tbsp gal qt pt yrs mos km kg pcs doz",
    "label": "No no Nos Fig fig Figs Eq Ref ref Vol vol p pp Ch ch Sec sec Art art Tab Ex Apt Ste "
    "Rm Tel tel Ext Para Cl Sch App Pt Op Reg",
    "about": "approx ca c est avg max min abt",
    "aside": "e.g i.e cf viz esp incl excl eg ie vs resp",
    "degree": "Ph.D M.D B.A M.A B.Sc M.Sc M.B.A LL.B D.Phil J.D Jr Sr Esq",
    "lettered": "plan option type grade exhibit appendix Schedule vitamin Group Annex size "
    "hepatitis",
    "cap": "A B C D E F G H J K L M N P R S T W X",
    "digit": "1 2 3 4 5 6 7 8 9",
    "small": "a b c d e",
    "roman": "i ii iii iv I II III IV",
    "species": "coli aureus elegans thaliana cerevisiae sapiens pylori albicans",
    "reporter": "U.S.|F.2d|F.3d|S. Ct.|L. Ed. 2d|N.E.2d|Cal. App. 4th|F. Supp.|So. 2d|Fed. Reg.|"
    "Stat.",
    "court": "9th Cir.|2d Cir.|D. Mass.|N.D. Cal.|E.D.N.Y.|Tex. Ct. App.|Del. Ch.|D.C. Cir.",
    "code": "U.S.C.|C.F.R.|Cal. Civ. Code|Fla. Stat. Ann.|N.Y. Gen. Bus. Law|Rev. Stat.",
    "rule": "Fed. R. Evid.|Fed. R. App. P.|Fed. R. Crim. P.|Sup. Ct. R.|Pub. L. No.|H.R. Rep. No.",
    "brand": "Yahoo! Jeopardy! Wham! Mia! Airplane! OK! Panic! Hello! Who?",
    "cry": "really|wow|no joke|who knew|I know|why|at last|yes|sic|of course|can you believe it",
    "class": "System String Math File Object Array Task Amazon Microsoft Console Node Vue java os",
    "member": "IO NET Net Text Format ReadAll Parse ToString js com org Run Length Collections "
    "path",
    "file": "report index setup data readme photo config main budget",
    "suffix": "pdf txt html py csv docx jpg exe com org net io co.uk",
    "lower_name": "iPhone eBay iOS mRNA pH eBooks macOS iTunes",
    "said": "asked said shouted cried replied whispered called yelled wondered demanded exclaimed",
    "emoji": "🙂 🙂 🙂🙂 ❤️ :) :-) ;) :( :D :P <3 =) xD ;-) :/ ^_^",
    "farewell": "Regards,|Best regards,|Thanks,|Sincerely,|Cheers,|Best,|Kind regards,|Thanks|"
    "Thank you|Take care|Best wishes,|Many thanks|Yours truly,|Good luck|See you soon",
    "greeting": "Hi|Hello|Dear|Hey|Good morning",
    "field": "Phone Fax Email Tel Subject From To Date Cc Location Website Posted Source Note",
    "stage": "Applause Laughter Pause Silence Inaudible Cheers",
    "verdict": "Great Good Excellent Terrible Nice Lovely Poor Friendly Awful Fast Amazing Decent",
    "rated": "service food place staff value product quality price location experience job room",
    "reply": "Yes No Yeah Oh Wow Okay Hi Hello Thanks Mhm Hmm Mm Right Sure Seriously Sorry Nope",
    "naming": "called|named|entitled|known as|in the book|titled|that said|with the words",
    "mark": "! !! !!! ?! ?? ... … .... ..",
}
_LISTS = {name: words.split("|" if "|" in words else " ") for name, words in _CHOICES.items()}
_COMPOSED = {
    "name": ("{surname}", "{onset}{coda}"),
    "date": ("0{digit}/1{digit}/{year}", "{digit}/2{digit}/0{digit}", "{month} {digit}, {year}"),
    "time": ("0{digit}:1{digit} PM", "10:3{digit} AM", "1{digit}:45"),
    "mail": ("{file}@{rated}.com", "{given}.{name}@{file}.org", "{n}-555-01{digit}{digit}"),
}
# These may end a sentence, whose stop is then also theirs, or stand within one.
_ENDING_IN_STOP = (
    "at {n} {clock}.|by {n}:30 {clock}.|in the {land}.|from the {land}.|with {name} {firm}.|"
    "for {name}, {firm}.|in {name}, {state}.|at {n} {name} {street}.|of {n} {unit}.|"
    "at about {n} {unit}.|and so on, etc.|, etc.|by {name} et al.|with a {degree}.|"
    "by {given} {name} {degree}.|in {n} B.C.|in {month}.|on {wkday}.|in {name} spp."
).split("|")
_ENDINGS = (
    "for {lettered} {cap}.|of {lettered} {cap}.|but the answer was no.|and I said no.|on the art.|"
    "for a sec.|to the max.|with a fig.|near the ref.|and he was ill.|in the sun.|where we sat.|"
    "at www.{file}.com.|at https://{file}.org/{file}.|in {file}.{suffix}.|in {year}.|at {n}.|"
    "by {short}. {name}.|and {short}. {name}.|by {cap}. {name}.|was {digit}.|to {digit}.|of {n}.|"
    "with {name}.|with {given}.|by {title}. {name}.|({label}. {n}).|({label}. {cap}{n}).|than I."
).split("|")
_WITHIN = (
    "with {title}. {name}|by {title}. {given} {name}|and {title}. {name}|"
    "to {title}. and Mrs. {name}|"
    "to {short}. {given} {name}|with {short}. {name}|"
    "by {short}. {name}|and {short}. {name}|with {title}. {title}. {name}|near {short}. {name}|"
    "by {cap}. {name}|by {cap}. {cap}. {name}|with {given} {cap}. {name}|by {cap}.{cap}. {name}|"
    "on {month}. {n}|on {wkday}., {month}. {n}, {year}|in {month}. {year}|at Mt. {name}|"
    "at {n} {clock}. {day}|at {n} {clock}. {zone}|at {n} {clock}. {month}. {n}|"
    "by the {land}. {body}|of {land}. {body}|in {label}. {n}|({label}. {n})|"
    "(see {label}. {cap}{n})|"
    "in {label}. ({n})|({short}. {label}. {n})|in {short}. {n}|({label}. {n}, {label}. {n})|"
    "of {about}. {n}|of {about}. three|, {aside}. {name},|({aside}. {name} and {name})|"
    "({aside}. the rest)|, {aside}. the rest,|by {name} et al. ({year})|({name} et al. {year})|"
    "by {name} et al. [{n}]|of {cap}. {species}|in {name} v. {name}|in {name} vs. {name}|"
    "in {name} v. {name} {firm}., {n} {reporter} {n}, {n} ({court} {year}),|, {n} {reporter} {n},|"
    "under {n} {code} § {n}|under {rule} {n}({small})|by {short}. {short}. {cap}. {n}|"
    "in {n} sq. {unit}.|at {brand}|in {brand}|with {name}!|of {given}!|like {verdict} {body}!|"
    "({cry}!)|({cry}?)|- {cry}! -|({cry}, {cry}!)|"
    "in {class}.{member}|with {class}.{member}|in {file}.{suffix}|...|. . .|[...]|"
    '{naming} "{verdict} {rated}"|{naming} "The {name} {body}"|{naming} The {name} {body}|'
    "(https://www.{file}.com)|({name}, http://{file}.org/)|at http://{file}.com/{file}|"
    "in {file}.{rated}.{file}|in {class}.{file}.{rated},|({name}{body}.{suffix})|in {name} {n}:|"
    "by the Dept. of {name}|at {name} {firm}. ({cap}{cap}{cap})"
).split("|")
_OPENINGS = (
    "{title}. {name} said|{short}. {name} says|{cap}. {name} thinks|"
    "{name} et al. ({year}) note that|"
    "{lower_name} users say|{lower_name} data show that|{land}. officials said|In {year},|"
    "{n} people said|{label}. {n} shows that|{name} {firm}. said|At {n} {clock}.|{name} said"
).split("|")
# Short sentences and lines that stand around the prose of mail, reviews and news. " / " parts them.
_BEFORE_PROSE = (
    "{greeting} {given},|{greeting} all,|{greeting} {given} -|{given}:|{verdict} {rated}|"
    "{verdict} {rated}!|{verdict} {rated}. / {verdict} {rated}.|{reply}.|{reply}. / {reply}.|"
    "{reply}!|({stage}.)|[{stage}]|({name} {body})|{given} {name} / {date} {time}|{date} {time}|"
    "{field}: {given} {name} / {field}: {mail}|{field}: {mail}|________________|**********|--"
).split("|")
_AFTER_PROSE = (
    "{farewell} / {given}|{farewell} / {given} {name}|{farewell}|{given}|{given} {name}|"
    "{verdict} {rated}.|{reply}.|http://www.{file}.com/{file}/{n}.html|"
    "{given} {name} / {date} {time}|"
    "http://{file}.org/{n} / http://{file}.org/{file}|{given} {name} / {mail}|({stage}.)"
).split("|")
_SPEECH_TAGS = ("{given} {said}.", "{name} {said}.", "{said} {given}.", "she {said}.", "I {said}.")
_FOOTNOTES = (
    "[{n}]",
    "[{n}][{n}]",
    " [{n}]",
    " [{n}] [{n}]",
    "[{n}, {n}]",
    "{n}",
    "{n},{n}",
    "{n}-{n}",
    " {n}",
)
_IN_HEADLINES = (
    "{n} pct",
    "{land}.",
    "{name} {firm}",
    "({cap}{cap}{cap})",
    "- {name}",
    "in {year}",
)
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
        if roll() < 0.16:
            passage = [*self._headline(passage), *passage]
        for lines, at in ((_BEFORE_PROSE, 0), (_AFTER_PROSE, len(passage))):
            if roll() < 0.08:
                at = at if roll() < 0.7 else self._dice.randrange(len(passage))
                passage = self._with_lines(passage, at, self._fill(lines).split(" / "))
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

    def _fill(self, patterns: list[str] | tuple[str, ...]) -> str:
        return _SLOT.sub(lambda slot: self._word_for(slot[1]), self._dice.choice(patterns))

    def _word_for(self, slot: str) -> str:
        if slot == "n":
            return str(self._dice.randrange(1, self._dice.choice([10, 10, 100, 1000])))
        if slot == "year":
            return str(self._dice.randrange(1900, 2030))
        if slot in _COMPOSED:
            return self._fill(_COMPOSED[slot])
        if slot == "short":
            return (self._cut_short(self._dice.choice(self._long_words)) or "dept").capitalize()
        return self._dice.choice(_LISTS[slot])

    def _cut_short(self, word: str) -> str | None:
        short = word[: self._dice.randint(3, 6)].rstrip("aeiouy")
        return short if len(short) > 1 and short.lower() not in self._common_words else None

    def _with_phrase(self, text: str) -> str:
        if not (joints := [joint.start() for joint in _JOINT.finditer(text)]):
            return text
        at = self._dice.choice(joints)
        phrase = self._fill(_WITHIN if self._dice.random() < 0.75 else _ENDING_IN_STOP)
        return text[:at] + (phrase if phrase[0] == "," else " " + phrase) + text[at:]

    def _with_ending(self, text: str) -> str:
        phrase = self._fill(self._dice.choice([_ENDING_IN_STOP, _ENDINGS]))
        ending = phrase if phrase[0] == "," else " " + phrase
        return text[:-1] + ending if text[-1] == "." else text

    def _with_opening(self, text: str) -> str:
        first, _, rest = text.partition(" ")
        is_common = first.lower() in self._common_words and first != "I"
        return f"{self._fill(_OPENINGS)} {first.lower()} {rest}" if is_common and rest else text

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
        return f'"{text[:-1]}{self._dice.choice("?!")}" {self._fill(_SPEECH_TAGS)}'

    def _with_other_mark(self, text: str) -> str:
        return text[:-1] + self._word_for("mark") if text[-1] in ".!" else text

    def _with_emoji(self, text: str) -> str:
        emoji, roll = self._word_for("emoji"), self._dice.random()
        space = "" if not emoji.isascii() and self._dice.random() < 0.4 else " "
        if roll < 0.5:
            return text + space + emoji
        if roll < 0.7:
            return text[:-1] + space + emoji
        at = text.find(" ", self._dice.randrange(len(text)))
        return text if at < 0 else text[:at] + space + emoji + text[at:]

    def _with_footnote(self, text: str) -> str:
        return text + self._fill(_FOOTNOTES) if len(text) > 9 and not text[-2].isdigit() else text

    def _marks(self, count: int) -> list[str]:
        numbering = self._dice.choice(_NUMBERINGS)
        numbers = self._dice.choice(["123456789", "123456789", "abcdefghi", _LISTS["roman"][:4]])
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
            words.insert(self._dice.randint(1, len(words)), self._fill(_IN_HEADLINES))
        titled = " ".join(word if word in _SMALL_WORDS else word.capitalize() for word in words)
        text = self._dice.choice([titled.upper(), titled.upper(), titled, " ".join(words)])
        return [Sentence(text[0].upper() + text[1:], self._dice.choice(_AFTER_HEADLINE))]
