"""Write clausefunc/syntax/verbs.txt from the files of WordNet 3.0.

python scripts/write_verb_lexicon.py /usr/share/wordnet      (Debian's package wordnet-base)
"""

import re
import sys
from pathlib import Path

from clausefunc.syntax import lemmas

_ONE_WORD = re.compile(r"[a-z]+")


def main(wordnet: Path) -> None:
    index = (wordnet / "index.verb").read_text().splitlines()
    # The licence heads each of WordNet's files, in numbered lines, and must go with every copy.
    licence = [re.sub(r"^\s*\d+ ", "", line).rstrip() for line in index if line.startswith(" ")]
    verbs = [line.split()[0] for line in index if not line.startswith(" ")]
    exceptions = [line.split() for line in (wordnet / "verb.exc").read_text().splitlines()]
    sections = [
        ["The verbs of WordNet 3.0, and the forms that it lists as exceptions.", *licence],
        [verb for verb in verbs if _ONE_WORD.fullmatch(verb)],
        [f"{form} {base}" for form, base, *_ in exceptions if _ONE_WORD.fullmatch(form + base)],
    ]
    lexicon = Path(lemmas.__file__).with_name(lemmas.LEXICON)
    lexicon.write_text("\n----\n".join(map("\n".join, sections)) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
