"""The grammar that reads clauses and predicates off a tree. Each file holds one part of it.

    categories    the labels and function tags that rules mention
    words         classes of words: verbs of saying, control verbs, negations
    tree          what the rules read and write

    coordination  auxiliaries, and which conjunct each phrase belongs to
    clauses       which nodes are clauses, and of what kind
    markers       subordinators, and the relations that they express
    attribution   "The plant, the firm said, will close"

    verbs         which verbs are predicates, and what depends on each
    inflection    tense, aspect, voice and mood
    negation      "not", "never" and "nor"
    arguments     subjects, objects and complements that are spelled out
    gaps          those that a relative clause or a question leaves out
    control       the subjects of infinitives and participles
    assertion     whether the writer states a predicate, and if not, who does
    wording       the words of an argument and of a statement
    output        the texts and the list of arguments that a row gets

    repairs       a parser's common slips, mended beforehand
    layout        from a batch to the tables of `tree`
    hierarchy     keeps circles out of `parent` and `governor`
    analysis      runs the rules, in the order above
    compiling     makes machine code of them
    passages      from their lists of tokens to text

Rules are plain functions over numbers, which Numba compiles again whenever a file here changes.
With NUMBA_DISABLE_JIT=1 they run at once, as Python, and a debugger can step through them.
"""
