"""SQL as text: where a statement ends, and whether it would change a table."""

import re
from collections.abc import Iterator

from clausefunc.errors import UsageError

_TOKEN = re.compile(
    r"""
      --[^\n]*
    | [rR]'[^']*'? | [rR]"[^"]*"?      # raw strings have no escapes
    | '(?:[^'\\]|\\.)*'? | "(?:[^"\\]|\\.)*"?
    | `[^`]*`?
    | \w+ | /\* | \S
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_CHANGE = re.compile(
    r"""
    (?: INSERT | UPDATE | DELETE | MERGE | TRUNCATE | ALTER | REPLACE | LOAD | COMMENT | MSCK
      | REPAIR | RESTORE | VACUUM | OPTIMIZE | REORG | CONVERT | GENERATE
      | DROP (?!\ (VIEW|TEMPORARY)\b) | CREATE\ OR\ REPLACE\ TABLE
      | EXECUTE | CALL | (\S+\ :\ )? BEGIN                       # these could hold any other
      | (WITH|FROM)\ (.*\ )? (INSERT\ (INTO|OVERWRITE|WITH) | DELETE\ FROM | MERGE\ (INTO|WITH)
                             | UPDATE\ .*\ SET)
    )\b
    """,
    re.VERBOSE | re.DOTALL,
)


def split_statements(text: str) -> tuple[list[str], str]:
    """The statements that a semicolon ends, and the unfinished rest. Mere comments are dropped."""
    statements, start, has_begun = [], 0, False
    for token in _tokens(text):
        if token[0] == ";":
            if has_begun:
                statements.append(text[start : token.start()].strip())
            start = token.end()
        has_begun = token[0] != ";"
    return statements, text[start:] if has_begun else ""


def words_in(statement: str) -> set[str]:
    """In lower case. Strings count too, since IDENTIFIER('clauses') names a view."""
    return set(re.findall(r"\w+", statement.lower()))


def refuse_changes(statement: str) -> None:
    """A warehouse's tables agree with each other only as long as clausefunc alone writes them.

    A name may lead to one by way of a view or a catalog, so no existing table may be changed.
    """
    outline = ("?" if " " in token[0] else token[0].upper() for token in _tokens(statement))
    if _CHANGE.match(" ".join(outline)):
        raise UsageError(
            "sql only reads, and this statement could change a warehouse's tables. To remove "
            "documents, use: clausefunc forget DOC_ID... --warehouse DIR"
        )


def _tokens(text: str) -> Iterator[re.Match[str]]:
    """Without comments, but for one that is still open at the end."""
    position = 0
    while token := _TOKEN.search(text, position):
        position = token.end()
        if token[0] == "/*":
            depth = 1  # comments nest
            while depth and (edge := _COMMENT_EDGE.search(text, position)):
                depth, position = depth + (1 if edge[0] == "/*" else -1), edge.end()
            if depth:
                yield token
                return
        elif not token[0].startswith("--"):
            yield token
