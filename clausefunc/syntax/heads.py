"""Head words, by the rules of Magerman (1995) as Collins (1999) changed them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.kernels import kernel
from clausefunc.syntax.labels import CODE, INVENTORY, PUNCTUATION, VERBS
from clausefunc.syntax.links import Links

# Steps in order of preference. ">" searches the children from the left and "<" from the right;
# "A|B" takes whichever comes first. With no match, the first direction picks any child.
_NOUN = "< NN|NNP|NNPS|NNS|NX|NML|POS|JJR > NP < $|ADJP|PRN CD JJ|JJS|RB|QP"
_COLLINS = {
    "ADJP": "> NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "ADVP": "< RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "< CC RB IN",
    "FRAG": "<",
    "LST": "< LS :",
    "NAC": "> NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "NML": _NOUN,
    "NP": _NOUN,
    "NX": _NOUN,
    "PP": "< IN TO VBG VBN RP FW > PP",
    "PRT": "< RP",
    "QP": "> $ IN NNS NN JJ RB DT CD QP JJR JJS",
    "RRC": "< VP NP ADVP ADJP PP",
    "S": "> TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "> WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "> SQ S SINV SBARQ FRAG",
    "SINV": "> VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "> VBZ VBD VBP VB MD VP SQ",
    "UCP": "<",
    "VP": "> TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADJP": "> CC WRB JJ ADJP",
    "WHADVP": "< CC WRB",
    "WHNP": "> WDT WP WP$ WHADJP WHPP WHNP",
    "WHPP": "< IN TO FW",
}
_OBJECT = {"PP": "> NP|S|SBAR PP ADJP|ADVP|UCP < IN TO VBG VBN RP FW"}
_ANY_VERB = "|".join(VERBS)
_UNRANKED = 100
_CONJUNCTION = CODE["CC"]


class HeadRules(NamedTuple):
    rank: Ints  # by parent and child; the lowest wins
    from_right: Mask

    @classmethod
    def of(cls, rules: Mapping[str, str]) -> "HeadRules":
        rank = np.full((len(INVENTORY), len(INVENTORY)), _UNRANKED)
        rank[:, [CODE[label] for label in (*PUNCTUATION, "-NONE-")]] += 1
        from_right = np.zeros(rank.shape, np.bool_)
        for parent, rule in rules.items():
            from_right[CODE[parent]] = leftwards = rule.startswith("<")
            for preference, step in enumerate(rule.split()):
                if step in ("<", ">"):
                    leftwards = step == "<"
                    continue
                cells = CODE[parent], [CODE[child] for child in step.split("|")]
                rank[cells], from_right[cells] = preference, leftwards
        return cls(rank, from_right)


COLLINS = HeadRules.of(_COLLINS)
# The function paper heads a PP by its object: "in" tells less than "March".
OBJECT_HEADED = HeadRules.of(_COLLINS | _OBJECT)
# A verb chunk is headed by its first verb, or by "to".
CHUNK_HEADED = HeadRules.of(_COLLINS | {"VP": f"> TO|{_ANY_VERB}"})
# The word that carries the meaning: an object, or the verb under its auxiliaries.
CONTENT_HEADED = HeadRules.of(
    _COLLINS
    | _OBJECT
    | dict.fromkeys(("VP", "SQ", "SINV"), f"> VP {_ANY_VERB} SQ S ADJP NP")
    | {"SBAR": "> S|SQ|SINV SBAR FRAG"}
)


class Heads(NamedTuple):
    """For each item."""

    child: Ints
    word: Ints  # an item too


def find_heads(links: Links, rules: HeadRules = COLLINS) -> Heads:
    heads = Heads(np.full(len(links.code), -1), np.arange(len(links.code)))
    _percolate(links, rules, heads)
    return heads


@kernel
def _percolate(links: Links, rules: HeadRules, heads: Heads) -> None:
    for node in range(links.nodes - 1, -1, -1):
        rank, from_right = rules.rank[links.code[node]], rules.from_right[links.code[node]]
        best = child = links.first[node]
        while child >= 0:
            code, best_code = links.code[child], links.code[best]
            if rank[code] < rank[best_code] or (rank[code] == rank[best_code] and from_right[code]):
                best = child
            child = links.next[child]
        before = links.previous[best]
        conjunct = links.previous[before] if links.code[before] == _CONJUNCTION else -1
        if conjunct >= 0 and rank[links.code[conjunct]] <= _UNRANKED:
            best = conjunct  # the first conjunct heads a coordination
        heads.child[node], heads.word[node] = best, heads.word[best]
