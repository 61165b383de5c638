from fractions import Fraction
from random import Random

from autograder.record.items import Item
from autograder.record.results import ItemMark, by_field
from autograder.record.students import Student
from autograder.reporting import copying
from autograder.reporting.scripts import Script

ITEMS = [Item.of(problem, step) for problem in "pqr" for step in "abcd"]


def numbers(random, items=ITEMS):
    return {item: random.randint(100, 999) / 100 for item in items}


def script(key, written=None, verdict="incorrect", version=""):
    """Right throughout, but for what is in `written`."""
    marks = {}
    for item, value in (key | (written or {})).items():
        outcome = "correct" if value == key[item] else verdict
        marks[item] = ItemMark(
            item, "", str(value), "", outcome, Fraction(0), Fraction(1), "", "", None, None, "", 0, ""
        )._replace(rounded_key=str(key[item]), rounded_answer=str(value))
    return Script(Student(0, "", "", "", "", "", "", 0), version, by_field(marks.values()))


def honest(random, students=100, fixed=None):
    keys = [numbers(random) | (fixed or {}) for _ in range(students)]
    return [script(key, numbers(random, random.sample(ITEMS, 4))) for key in keys]


def written(source, items):
    return {item: float(source.written[item]) for item in items}


def pairs(scripts):
    return [(match.script, match.other) for match in copying.search(scripts)]


def test_copying_two_problems_is_found_with_its_evidence():
    random = Random(1)
    everyone = honest(random)
    source = everyone[7]
    copier = script(numbers(random), written(source, ITEMS[:8]))
    (match,) = copying.search([*everyone, copier])
    assert (match.script, match.other) == (copier, source)
    assert {clue.item: clue.is_right_there for clue in match.clues} == {
        item: source.scores[item].verdict == "correct" for item in ITEMS[:8]
    }


def test_each_of_several_copiers_is_paired_with_the_sheet_that_the_numbers_belong_to():
    random = Random(2)
    source = script(numbers(random))
    copiers = [script(numbers(random), written(source, ITEMS)) for _ in range(6)]
    assert set(pairs([*honest(random), *copiers, source])) == {(copier, source) for copier in copiers}


def test_two_who_share_answers_from_elsewhere_are_listed_once():
    random = Random(3)
    shared = numbers(random)
    two = [script(numbers(random), shared) for _ in range(2)]
    assert [set(pair) for pair in pairs(honest(random) + two)] == [set(two)]


def test_equal_answers_to_equal_numbers_are_no_evidence():
    random = Random(4)
    key, slips = numbers(random), numbers(random)
    assert pairs([*honest(random), script(key, slips), script(key, slips)]) == []
    assert pairs([*honest(random, fixed=key), script(key, slips), script(key, slips)]) == []


def test_answers_that_the_students_own_work_explains_are_no_evidence():
    random = Random(5)
    everyone = honest(random)
    for verdict in "follow-through", "mistake":
        assert pairs([*everyone, script(numbers(random), written(everyone[0], ITEMS), verdict)]) == []


def test_guessing_alike_is_no_evidence():
    random = Random(6)
    constant = [script(numbers(random), dict.fromkeys(ITEMS, 1.96)) for _ in range(2)]
    round_numbers = [
        script(numbers(random), dict(zip(ITEMS, [0, 1, 0.5, 2], strict=False))) for _ in range(2)
    ]
    assert pairs(honest(random) + constant + round_numbers) == []


def test_solving_another_of_a_problems_few_variants_is_not_enough():
    random = Random(7)
    steps = [Item.of("big", step) for step in "abcdefghij"]
    variants = [numbers(random, steps) for _ in range(150)]
    everyone = [script(numbers(random) | random.choice(variants)) for _ in range(100)]
    assert (
        pairs([*everyone, script(numbers(random) | numbers(random, steps), written(everyone[0], steps))])
        == []
    )
    everyone = [script(numbers(random) | numbers(random, steps)) for _ in range(100)]
    copier = script(numbers(random) | numbers(random, steps), written(everyone[0], steps))
    assert pairs([*everyone, copier]) == [(copier, everyone[0])]


def test_with_versions_the_fit_is_to_a_version():
    random = Random(8)
    keys = {version: numbers(random) for version in "ABC"}
    everyone = [script(keys[v], numbers(random, random.sample(ITEMS, 4)), version=v) for v in "ABC" * 30]
    astray = [script(keys["A"], keys["C"], version="A") for _ in range(2)]
    assert {(own, other.version) for own, other in pairs(everyone + astray)} == {(own, "C") for own in astray}
