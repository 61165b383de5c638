from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder import Bank, Choice, Interval, Matrix, Number, Selection, Set, Vector, Written, draw, mark
from autograder.paper.bubbles.answers import read_field
from autograder.paper.bubbles.fields import Asked, Sizes, asked_in
from autograder.paper.bubbles.identity import class_number
from autograder.paper.bubbles.ink import Bubble, Seen
from autograder.paper.bubbles.layout import paginate
from autograder.paper.bubbles.page import HEIGHT, WIDTH, Form, Page
from autograder.paper.bubbles.printing import filled
from autograder.record.database import to_json
from autograder.record.students import Student
from autograder.rendering import Question
from autograder.rendering.page_codes import BUBBLES, Code


def ask(kind, key, item="p.x"):
    return Asked(item, "1a", kind, key)


def as_read(field, marks):
    def states(column, own):
        return [Bubble.FILLED if bubble in own else Bubble.EMPTY for bubble in column.bubbles]

    seen = [
        Seen(panel, [states(column, own) for column in panel.columns], [False] * len(panel.columns), True)
        for panel, own in zip(field.panels, marks, strict=True)
    ]
    return read_field(field, seen)


def test_every_key_of_the_bank_fits_its_bubbles_and_is_marked_correct():
    bubbled = 0
    for problem in Bank().all():
        variant = draw(problem, 3)
        everything = list(asked_in([Question.alone(variant)]))
        sizes = Sizes(everything)
        fields = [(sizes.field(asked), asked) for asked in everything]
        texts = {
            asked.item.partition(".")[2]: as_read(field, filled(field, asked)).text
            for field, asked in fields
            if field.form is not Form.BOX
        }
        marks = mark(variant, texts)
        assert {marks[step].verdict for step in texts} <= {"correct"}, (problem.id, texts)
        bubbled += len(texts)
    assert bubbled > 100


@pytest.mark.parametrize(
    ("kind", "key", "text"),
    [
        (Number(), "-0.50", "-0.50"),
        (Number(sigfigs=3), "1.23e-7", "0.000000123"),
        (Number(exact=True), repr(-5 / 6), "-5/6"),
        (Vector(exact=True), f"({1 / 3!r}, 2)", "(1/3, 2)"),
        (Interval(), "[-1.25, 3.00]", "[-1.25, 3.00]"),
        (Matrix(decimals=0), "[[1, 2], [3, -4]]", "[[1, 2], [3, -4]]"),
        (Choice(["reject", "fail to reject"]), "fail to reject", "fail to reject"),
        (Selection({"p": "One", "q": "Two", "r": "Three"}), "A, C", "A, C"),
        (Selection(["none", "some"]), "{}", "{}"),
        (Set([f"X{n}" for n in range(30)]), "{X2, X29}", "{X2, X29}"),
    ],
)
def test_a_key_reads_back(kind, key, text):
    field = Sizes([asked := ask(kind, key)]).field(asked)
    assert as_read(field, filled(field, asked)) == (text, "")


@given(st.floats(-1e9, 1e9), st.integers(0, 5))
def test_any_number_fits_with_a_column_to_spare(number, decimals):
    kind = Number(decimals=decimals)
    field = Sizes([asked := ask(kind, kind.write(number))]).field(asked)
    text = as_read(field, filled(field, asked)).text
    assert kind.matches(kind.read(text), number)
    assert len(text.lstrip("-")) < len(field.panels[0].columns) - 1


def test_a_grid_says_nothing_of_its_own_key():
    keys = [ask(Number(), "0.50"), ask(Number(), "-123456.78"), ask(Number(), "1.00", "p.other")]
    vectors = [ask(Vector(), "(1, 2)", "p.v"), ask(Vector(), "(1, 2, 3)", "p.v")]
    sizes = Sizes(keys + vectors)
    assert sizes.field(keys[0]).panels == sizes.field(keys[1]).panels == sizes.field(keys[2]).panels
    assert (field := sizes.field(vectors[0])) == sizes.field(vectors[1])
    assert as_read(field, filled(field, vectors[0])).text == "(1.00, 2.00)"


def test_what_fits_no_grid_gets_a_box_on_every_sheet():
    everything = [ask(Number(), "1.00"), ask(Number(), "1e30"), ask(Vector(), str(tuple(range(9))), "p.v")]
    assert {Sizes(everything).field(asked).form for asked in everything} == {Form.BOX}


def test_half_an_interval_is_doubtful():
    field = Sizes([asked := ask(Interval(), "[1.00, 2.00]")]).field(asked)
    assert "left empty" in as_read(field, [[], filled(field, asked)[1]]).doubt


EXAMPLES = [
    ask(Number(exact=True), "1", "p.exact"),
    ask(Number(), "12345678.00", "p.long"),
    ask(Number(), "1234567890123.00", "p.longer"),
    ask(Vector(exact=True), str(tuple(range(8))), "p.eight"),
    ask(Vector(), "(1, 2, 3)", "p.three"),
    ask(Choice(["yes", "no"]), "no", "p.choice"),
    ask(Set([f"a long name {n}" for n in range(60)]), "{}", "p.set"),
    ask(Written(), "", "p.words"),
]


@given(st.lists(st.sampled_from(EXAMPLES), min_size=1, max_size=30), st.integers(0, 18))
def test_frames_stay_apart_and_on_their_page(everything, digits):
    sizes = Sizes(everything)
    pages = paginate(
        map(sizes.field, everything), sizes, sizes.identity(Form.ID, digits, "") if digits else None
    )
    assert [field.item for page in pages for field in page if field.item] == [
        each.item for each in everything
    ]
    for fields in pages:
        frames = [(p.x, p.y - 26, p.x + p.width, p.y + p.height) for field in fields for p in field.panels]
        assert all(right <= WIDTH and top > 120 and bottom < HEIGHT - 50 for _, top, right, bottom in frames)
        for a, b in combinations(frames, 2):
            assert max(b[0] - a[2], a[0] - b[2], b[1] - a[3], a[1] - b[3]) >= 15
        assert to_json(Page.from_json(text := to_json(Page("code", "", 1, 1, fields)))) == text


def test_a_code_with_one_wrong_character_is_refused():
    text = str(code := Code(BUBBLES, "0123456789ab", is_key=False))
    assert Code.parse(text) == code
    changed = {text[:i] + other + text[i + 1 :] for i in range(len(text)) for other in "0123456789ABCDEFKS"}
    assert [each for each in changed if Code.parse(each)] == [text]


def test_class_numbers_differ_in_more_than_one_digit():
    numbers = [class_number(Student(key, "", "", "", "", "", "", key)) for key in range(100, 400)]
    assert all(sum(map(str.__ne__, a, b)) > 1 for a, b in combinations(numbers, 2))
