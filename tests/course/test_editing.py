import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder import AutograderError
from autograder.course import composing
from autograder.course.editing import Draft, editing
from autograder.course.settings_file import SettingsFile

TEXT = '''\
# note head
title = 'Quiz # 1'  # note title
instructions = """
# Not a comment
[[problem]]
"""

# note loose

# note first
[[problem]]
id = "a"  # note a
points = 3  # note points

[problem.steps.why]  # note step
ask = "Why?"
rubric = [
  { points = 1, text = "It's # so" },  # note rubric
]

  # note second
[[ problem ]]
pick = 1
pool = [
  "b",  # note b
  { id = "c", given = { x = [1, 2] } },
]
[[problem]] # note third
id = "d"'''
INLINE = 'title = "Q"\nproblem = [\n  { id = "a" },  # note a\n  { id = "b" },  # note b\n]\nshuffle = true  # note s\n'


def draft_of(text):
    return Draft(SettingsFile(Path("quiz.toml"), text))


def notes(text):
    return sorted(re.findall(r"#.* (note \w+)", text))


def test_a_problem_moves_with_the_comments_above_it():
    draft = draft_of(TEXT)
    assert draft.file.text == TEXT + "\n"
    draft.swap("problem", 0, 1)
    draft.set("shuffle", True)
    assert '"""\nshuffle = true\n\n# note loose\n\n  # note second\n[[ problem ]]' in draft.file.text
    assert '# note first\n[[problem]]\nid = "a"  # note a\n' in draft.file.text


@given(
    st.sampled_from([TEXT, INLINE]),
    st.lists(
        st.tuples(st.sampled_from(["swap", "points", "add", "title"]), st.integers(0, 9), st.text()),
        max_size=5,
    ),
)
def test_edits_agree_with_the_same_edits_of_plain_data_and_keep_every_comment(text, edits):
    draft, expected = draft_of(text), tomllib.loads(text)
    tables = expected["problem"]
    for edit, number, words in edits:
        index = number % len(tables)
        if edit == "swap":
            draft.swap("problem", index, 0)
            tables[index], tables[0] = tables[0], tables[index]
        elif edit == "points":
            draft.update("problem", index, {"points": number if number % 2 else None})
            tables[index].update(points=number) if number % 2 else tables[index].pop("points", None)
        elif edit == "add":
            draft.append("problem", {"id": words})
            tables.append({"id": words})
        else:
            draft.set("title", words)
            expected["title"] = words
    assert draft.file.parse() == expected
    assert notes(draft.file.text) == notes(text)


def test_pooling_keeps_each_problems_settings_and_comments():
    draft, (first, pool, last) = draft_of(TEXT), tomllib.loads(TEXT)["problem"]
    composing.pool_with_previous(draft, 1, 4)
    del first["points"]
    assert draft.file.parse()["problem"] == [{"pick": 1, "points": 4, "pool": [first, *pool["pool"]]}, last]
    composing.take_from_pool(draft, 0, 0)
    composing.take_from_pool(draft, 0, 1)
    singles = [{"id": "b"}, pool["pool"][1], first]
    assert draft.file.parse()["problem"] == [*(each | {"points": 4} for each in singles), last]
    assert notes(draft.file.text) == notes(TEXT)


def test_other_tables_stay_when_one_is_removed():
    draft = draft_of(
        '[[category]]\nname = "A"\n\n[letters]\nA = 90  # note A\nB = 80\n\n[mail]\nhost = "h"\n'
    )
    draft.splice("category", 0, 1, [])
    draft.set("letters", {"A": 91, "A-": 88})
    draft.set("paper", "a4")
    assert draft.file.parse() == {"paper": "a4", "letters": {"A": 91, "A-": 88}, "mail": {"host": "h"}}
    assert notes(draft.file.text) == ["note A"]


def test_line_endings_stay_and_an_edit_made_elsewhere_wins(tmp_path):
    (path := tmp_path / "quiz.toml").write_bytes('title = "Café"\r\n'.encode("utf-8-sig"))
    with editing(path, SettingsFile.parse) as draft:
        draft.set("shuffle", True)
    assert path.read_bytes() == 'title = "Café"\r\nshuffle = true\r\n'.encode()
    with (
        pytest.raises(AutograderError, match="changed elsewhere"),
        editing(path, SettingsFile.parse) as draft,
    ):
        draft.set("title", "Mine")
        path.write_text('title = "Theirs"')
    assert path.read_text() == 'title = "Theirs"'
