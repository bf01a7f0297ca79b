"""The base form of a verb, given its POS tag: "left" is "leave", and "found" is "find" or "found".

The maintained lemmatisers take no POS tag, or take longer to load than a small file takes to tag.
"""

import re
from functools import lru_cache

from clausefunc.syntax.spelling import plain_lower

# Irregular verbs, and regular ones that the rules below would get wrong.
_IRREGULAR = """
add added adding; agree agreed; arise arose arisen; awake awoke awoken;
be was were been am is are being 'm 're 's ai; bear bore born borne; beat beaten; become became;
begin began begun; bend bent; bias biased; bind bound; bite bit bitten; bleed bled; blow blew blown;
break broke broken; breed bred; bring brought; build built; burn burnt; buy bought; can ca;
catch caught; choose chose chosen; cling clung; come came; creep crept; deal dealt; die dying;
dig dug; dive dove; do does did done; draw drew drawn; dream dreamt; drink drank drunk;
drive drove driven; dwell dwelt; dye dyed; eat ate eaten; elicit elicited eliciting; embed;
eye eyed; fall fell fallen; feed fed; feel felt; fight fought; find found; flee fled; fling flung;
fly flew flown; focus focuses focused focusing; forbid forbade forbidden; free freed;
freeze froze frozen; get got gotten; give gave given; go went gone; grind ground; grow grew grown;
guarantee guaranteed; hang hung hanging; have has had 've; hear heard; hide hid hidden;
hold held; inbreed inbred; keep kept; kneel knelt; know knew known; lay laid; lead led; leap leapt;
learn learnt; leave left; lend lent; lie lay lain lying; light lit; lose lost; make made;
mean meant; meet met; mimic mimicked mimicking; mislead misled; murmur murmured murmuring;
overlie overlying; owe owed owing; panic panicked; pay paid; program programmed programming;
prove proven; ride rode ridden; ring rang rung; rise rose risen; run ran; say said; see saw seen;
seek sought; sell sold; send sent; sew sewn; shake shook shaken; shall sha; shed; shine shone;
shoot shot; show shown; shrink shrank shrunk; signal signaled signaling; sing sang sung;
sink sank sunk; sit sat; ski skied; slay slew slain; sleep slept; slide slid;
solicit solicited soliciting; speak spoke spoken; speed sped; spell spelt; spend spent; spin spun;
spit spat; spring sprang sprung; stand stood; steal stole stolen; stick stuck; sting stung;
stride strode; strike struck stricken; string strung; strive strove striven; swear swore sworn;
sweep swept; swell swollen; swim swam swum; swing swung; take took taken; teach taught;
tear tore torn; tell told; think thought; throw threw thrown; tie tying; total totaled totaling;
traffic trafficked trafficking; tread trod; underlie underlies underlying; vie vying;
wake woke woken; wear wore worn; weave wove woven; wed; weep wept; will wo 'll; win won; wind wound;
would 'd; write wrote written
"""
_BASE = {form: verb.split()[0] for verb in _IRREGULAR.split(";") for form in verb.split()[1:]}
_BASE |= {verb.strip(): verb.strip() for verb in _IRREGULAR.split(";") if len(verb.split()) == 1}
_PREFIX = re.compile(r"(.*-|be|dis|fore|for|mis|out|over|re|under|un|up|with)(.{3,})")
_DOUBLED = re.compile(r".*(?:([bdgkmnprtv])\1|[aeiou].*[^aeiousw]ell|(?:con|pa)troll)")
_SILENT_E = re.compile(
    r"""[^aeiou]* (?:qu)? [aeiouy] [^aeiouwxy]                         # hop(e), typ(e)
      | .* (?: [cuv] | [^z]z | [^s]s | [bcdfgkptz]l                    # plac(e), handl(e)
             | [^n]g | (?:[rh]a|e|[lp]u)ng                             # urg(e), chang(e)
             | [^eo]at | [^aeiou] (?:[aiu][bdkmprl]|[iu]n|[uo]t|o[dk]) # relat(e), decid(e)
             | creat | neat | typ | quir | uad | uid | com | pon | phon | rob | cach | oos
             | (?:pl|mp|el|cr)et | (?:[cv]|un|wr|gn|xped)it | (?:dh|rf)er | [cp]ed | [nr]ven
             | (?:[cd]|pl|gn|st)or | [wt]ast | [tc]op | breath | bath | sooth )""",
    re.VERBOSE,
)


@lru_cache(maxsize=1 << 14)
def lemma(token: str, pos: str) -> str:
    word = plain_lower(token)
    if pos in ("VB", "VBP", "MD"):
        return (
            _BASE[word]
            if _BASE.get(word) in ("be", "have", "will", "would", "can", "shall")
            else word
        )
    if word in _BASE:
        return _BASE[word]
    prefixed = _PREFIX.fullmatch(word)
    if prefixed and prefixed[2] in _BASE and not word.endswith(("ed", "ing", "s")):
        return prefixed[1] + _BASE[prefixed[2]]
    if re.search(r"..ie[sd]$", word):
        return word[:-3] + "y"
    if pos == "VBZ":
        return re.sub(r"(?:(?<=ss|sh|ch|zz)|(?<=[xo]))es$|(?<!s)s$", "", word)
    stem = re.sub(r"ed$" if pos != "VBG" else r"in[g']$", "", word)
    if stem == word or not re.search("[aeiouy]", stem):
        return word
    if _DOUBLED.fullmatch(stem):
        return stem[:-1]
    return stem + "e" if _SILENT_E.fullmatch(stem) or word.endswith(("ied", "eed")) else stem
