"""NLTK parsing a file of trees, one a line, and doing nothing with them."""

import sys

from nltk import Tree

with open(sys.argv[1], encoding="utf-8") as lines:
    for line in lines:
        Tree.fromstring(line)
