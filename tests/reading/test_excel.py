from tests.reading.makers import xlsx


def test_each_sheet_with_a_text_column_has_its_own_records(scan):
    sheets = {
        "Notes": [["Exported in May"]],
        "2023": [["Survey"], [], [None, "ID", "Comment"], [None, 1, "Good."], [], [None, 2, 5.5]],
        "Empty": [],
        "2024": [["id", "text"], [1, "Cold,\nand late."], [2]],
        "Old": [["id", "text"], [1, "No."]],
    }
    assert scan("a.xlsx", xlsx(sheets, hidden=["Old"])) == (
        {
            "a.xlsx#2023#1": "Good.",
            "a.xlsx#2023#2": "5.5",
            "a.xlsx#2024#1": "Cold,\nand late.",
            "a.xlsx#2024#2": "",
        },
        [],
    )


def test_a_bad_row_is_reported_with_its_sheet_and_number(scan):
    _, (reject,) = scan("a.xlsx", xlsx({"May": [[], [], ["id", "text"], [1, "a"], [None, "b"]]}))
    assert str(reject) == "a.xlsx:5: in May: this record has no id"


def test_a_sheet_that_lacks_a_kept_column_is_reported(scan):
    sheets = {"A": [["text"], ["a"]], "B": [["text", "day"], ["b", 3]]}
    texts, (reject,) = scan("a.xlsx", xlsx(sheets), keep_columns=("day",))
    assert (texts, reject.doc_id) == ({"a.xlsx#B#1": "b"}, "a.xlsx#A")


def test_an_unclear_text_column_lists_the_columns(refusal):
    assert refusal("a.xlsx", xlsx({"A": [["day", "said"], [1, "a"]]})).endswith(": day, said")


def test_a_cell_in_the_far_corner_cannot_take_all_memory(scan):
    texts, rejects = scan("a.xlsx", xlsx({"A": {"A1": "text", "A2": "a", "XFD1048576": "b"}}))
    assert not texts
    assert rejects[0].fatal
