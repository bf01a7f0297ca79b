import pytest

import clausefunc


def analysis(text):
    return [
        [
            (each["lemma"], each["subject"], each["object"], each["negated"])
            for each in row["predicates"]
        ]
        for row in clausefunc.load().tag(text).to_arrow().to_pylist()
    ]


@pytest.mark.parametrize(
    "text",
    [
        "🎉 The shop 🎉🎉 sold 👍🏽 the bikes 😀 and we did not 😡 buy one. 😀",
        "The shop\ud83d sold the bikes❤️ and we did not buy one.🎉",
    ],
)
def test_emoji_do_not_change_the_analysis(text):
    assert analysis(text) == analysis("The shop sold the bikes and we did not buy one.")


def test_emoji_stay_among_the_tokens_and_in_the_tree():
    rows = clausefunc.load().tag("😀 We left 🎉\n\n👍").to_arrow().to_pylist()
    assert [row["tokens"] for row in rows] == [["😀", "We", "left", "🎉"], ["👍"]]
    assert [row["pos"] for row in rows] == [["NFP", "PRP", "VBD", "NFP"], ["NFP"]]
    assert [clause["text"] for clause in rows[0]["clauses"]] == ["We left"]
    assert "(NFP 😀)" in rows[0]["tree"]
    assert "(NFP 🎉)" in rows[0]["tree"]
