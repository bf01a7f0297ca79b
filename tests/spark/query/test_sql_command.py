import io
import sys

import pytest

from clausefunc.cli import shell
from clausefunc.errors import UsageError
from clausefunc.spark.query.script import refuse_changes


@pytest.mark.parametrize(
    "statement",
    [
        "delete from sentences",
        "/* a /* nested */ comment */ -- and a line\nUPDATE delta.`/w/sentences` SET text = ''",
        "WITH a AS (SELECT 1) INSERT INTO runs SELECT * FROM a",
        "WITH a AS (SELECT r'\\') DELETE/**/FROM runs",
        "FROM a INSERT OVERWRITE DIRECTORY '/w/sentences' SELECT *",
        "MERGE INTO news.sentences USING a ON true WHEN MATCHED THEN DELETE",
        "CREATE OR REPLACE TABLE delta.`/w/sentences` USING delta AS SELECT 1",
        "DROP TABLE news.sentences",
        "VACUUM '/w/sentences'",
        "RESTORE news.sentences TO VERSION AS OF 0",
        "EXECUTE IMMEDIATE 'DELETE FROM sentences'",
        "mine: BEGIN DELETE FROM sentences",
    ],
)
def test_changes_are_refused(statement):
    with pytest.raises(UsageError, match="clausefunc forget"):
        refuse_changes(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT replace(text, 'a', 'b') AS update FROM clauses WHERE lemma = 'delete'",
        "WITH a AS (SELECT 'x INSERT INTO y', `a DELETE FROM b`) TABLE a -- DELETE FROM a",
        "CREATE OR REPLACE TEMP VIEW said AS SELECT * FROM predicates",
        "CREATE TABLE mine USING parquet LOCATION '/elsewhere' AS SELECT * FROM clauses",
        "DROP VIEW said",
        "DESCRIBE HISTORY delta.`/w/sentences`",
    ],
)
def test_reading_is_allowed(statement):
    assert refuse_changes(statement) is None


def test_a_change_is_refused_before_anything_runs(cli):
    result = cli("sql", "SELECT 1; DELETE FROM sentences")
    assert (result.code, result.out) == (2, "")


def test_only_a_semicolon_outside_strings_and_comments_ends_a_statement():
    statements = ["SELECT ';\n\\';', `;`", "/* ;\n/* ; */ ; */ SELECT 2 -- ;\n+ 1", "SELECT 3"]
    script = ";; -- nothing\n;".join(statements)
    assert list(shell.piped_statements(io.StringIO(script))) == statements


def test_the_prompt_keeps_history_and_survives_an_interruption(monkeypatch, tmp_path):
    import readline

    def session(*lines):
        typed, ran = iter(lines), []

        def type_a_line(prompt):
            if not isinstance(line := next(typed, EOFError), str):
                raise line
            readline.add_history(line)
            return line

        readline.clear_history()
        monkeypatch.setattr("builtins.input", type_a_line)
        shell.prompt_for_statements(ran.append)
        return ran

    monkeypatch.setattr(shell, "cache_folder", lambda: tmp_path)
    assert session("SELECT", "1;", "SELECT", KeyboardInterrupt, "2;") == ["SELECT\n1", "2"]
    assert session("exit", "3;") == []
    assert readline.get_history_item(2) == "1;"


def test_an_error_in_a_streamed_result_is_named(cli, spark):
    result = cli("sql", "SELECT raise_error('no' || ' rows') FROM range(1)", "--to", "csv")
    assert (result.code, "no rows" in result.err, result.err.count("\n")) == (1, True, 1)


def test_piped_statements_go_on_after_an_error_and_tables_are_bounded(cli, spark, monkeypatch):
    script = "\ufeffSELECT nothing;\nDELETE FROM runs;\nSELECT id + 5000 FROM range(2000000000)"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(script.encode())))
    result = cli("sql")
    unknown, refused, cut = result.err.splitlines()
    assert (result.code, "`nothing`" in unknown, "forget" in refused) == (1, True, True)
    assert ("first 1,000 rows" in cut, result.out.split()[-1]) == (True, "5999")
