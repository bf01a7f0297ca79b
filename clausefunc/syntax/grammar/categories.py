"""Penn labels and function tags as bits, so that `label & (NP | PP)` asks for either."""

from clausefunc.syntax.labels import BIT, bits_of

BIT_OF_LABEL: dict[str, int] = {}


def _category(labels: str) -> int:
    bit = 1 << len(set(BIT_OF_LABEL.values()))
    BIT_OF_LABEL.update(dict.fromkeys(labels.split(), bit))
    return bit


S = _category("S")
SINV = _category("SINV")
SQ = _category("SQ")
SBAR = _category("SBAR")
SBARQ = _category("SBARQ")
RRC = _category("RRC")
SENTENCE = S | SINV | SQ
CLAUSE = SENTENCE | SBAR | SBARQ

VP = _category("VP")
NP = _category("NP NML NX")
PP = _category("PP")
ADJP = _category("ADJP")
ADVP = _category("ADVP")
UCP = _category("UCP")
FRAG = _category("FRAG")
PRN = _category("PRN")
WHNP = _category("WHNP")
WHPP = _category("WHPP")
WHADVP = _category("WHADVP")
WHADJP = _category("WHADJP")
WH_PHRASE = WHNP | WHPP | WHADVP | WHADJP
NOUN_PHRASE = NP | WHNP

VB = _category("VB")
VBD = _category("VBD")
VBG = _category("VBG")
VBN = _category("VBN")
VBP = _category("VBP")
VBZ = _category("VBZ")
MD = _category("MD")
TENSED = VBD | VBP | VBZ | MD
VERB = TENSED | VB | VBG | VBN

TO = _category("TO")
IN = _category("IN")
RB = _category("RB")
DT = _category("DT")
NN = _category("NN")
NAME = _category("NNP NNPS")
PLURAL = _category("NNS")
PRONOUN = _category("PRP EX")
NOUN = NN | NAME | PLURAL | PRONOUN
ADJECTIVE = _category("JJ JJR JJS")
WH_WORD = _category("WDT WP WRB")
PARTICLE = _category("PRT RP")
CONJUNCTION = _category("CC CONJP")
INTERRUPTION = _category("INTJ UH LST LS EDITED CODE NFP CIT")

COMMA = _category(",")
COLON = _category(":")  # also semicolons and dashes
STOP = _category(".")
HYPHEN = _category("HYPH SYM")  # also slashes
OPENING_QUOTE = _category("``")
CLOSING_QUOTE = _category("''")
OPENING_BRACKET = _category("-LRB- (")
CLOSING_BRACKET = _category("-RRB- )")
PAUSE = COMMA | COLON
QUOTE = OPENING_QUOTE | CLOSING_QUOTE
OPENING = OPENING_QUOTE | OPENING_BRACKET
CLOSING = CLOSING_QUOTE | CLOSING_BRACKET
PUNCTUATION = PAUSE | STOP | OPENING | CLOSING

SBJ, PRD, LGS, DTV, VOC, TPC, CLR, NOM, TMP, LOC, MNR, PRP = (
    BIT[tag] for tag in "SBJ PRD LGS DTV VOC TPC CLR NOM TMP LOC MNR PRP".split()
)
ADVERBIAL_TAGS = bits_of(["ADV", "BNF", "DIR", "EXT", "LOC", "MNR", "PRP", "TMP"])
ARGUMENT_TAGS = bits_of(["SBJ", "PRD", "NOM", "CLR", "TPC", "TTL"])
