"""One spelling for what treebanks and real text write in different ways.

Models see only these forms, in training and in tagging. Output keeps the tokens as they came.
"""

import re
import unicodedata

_WHOLE_TOKENS = {"``": '"', "''": '"', "COMMA": ",", "–": "-", "---": "--", "$$": "/"}
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"\\/": "/", "\\*": "*"},
    # MASC's own escapes
    **{"RSQUO": "'", "<bracket>": "[", "<$$bracket>": "]", "<curly>": "{", "<$$curly>": "}"},
    **dict.fromkeys("`‘’ʼ´", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("—―", "--"),
    **dict.fromkeys("\u00ad\u200b\ufeff", ""),
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_IN_TREES = {ord("("): "-LRB-", ord(")"): "-RRB-", **dict.fromkeys(range(ord(" ") + 1), "\u00a0")}
# With the replacement character, which is what remains of an emoji that was cut in two.
EMOJI = "[\u231a\u231b\u23e9-\u23fa\u2600-\u27bf\u2b00-\u2bff\ufffd\U0001f000-\U0001faff]"
_EMOJI = re.compile(EMOJI)


def is_emoji(token: str) -> bool:
    return not token.isascii() and _EMOJI.match(token) is not None


def plain(token: str) -> str:
    if token in _WHOLE_TOKENS:
        return _WHOLE_TOKENS[token]
    if token.isascii() and token.isalnum() and "RSQUO" not in token:
        return token
    unescaped = _ESCAPE.sub(lambda match: _ESCAPES[match[0]], token)
    return unicodedata.normalize("NFKC", unescaped) or token


def plain_lower(token: str) -> str:
    return plain(token).lower()


def tree_safe(token: str) -> str:
    """A token as it can stand between the brackets of a tree."""
    return token if token.isalnum() else token.translate(_IN_TREES)
