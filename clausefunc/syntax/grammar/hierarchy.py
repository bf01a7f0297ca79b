"""Clauses and predicates each form a hierarchy, however odd the tree that they come from."""

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.syntax.grammar.compiling import rule


@rule
def cut_circles(above: Ints) -> None:
    """Later rules follow these links up to 0. [0, 2, 3, 2] -> [0, 2, 3, 0]"""
    reached_from = np.zeros(len(above), np.int64)
    for start in range(1, len(above)):
        item = last = start
        while item and not reached_from[item]:
            reached_from[item] = start
            last, item = item, int(above[item])
        if item and reached_from[item] == start:
            above[last] = 0
