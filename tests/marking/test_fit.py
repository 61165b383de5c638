from math import log2
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder import Bank, Number, Problem, draw, mark, pin
from autograder.authoring import Variant
from autograder.drawing import offer_choices
from autograder.marking.fit import Fit, evidence, fit
from autograder.marking.key_index import KeyIndex, Token
from autograder.marking.verdicts import Mark, Verdict
from autograder.problem_checks import slip, work_through

IDS = "ols-sums", "logistic-predict", "confusion-rates", "lda-priors"


def sheets(count, ids=IDS):
    return [[draw(Bank()[id], 1000 * n + place) for place, id in enumerate(ids)] for n in range(count)]


def one_number():
    problem = Problem("p", title="P", text="")
    problem.draw(lambda rng: {"x": 1.0})

    @problem.step(Number(decimals=2), ask="")
    def same(x):
        return x

    return problem


def index_of(sheets):
    return KeyIndex().adding((n, variant.freeze()) for n, sheet in enumerate(sheets) for variant in sheet)


def key_of(sheet):
    return [{step: variant.printed_key(step) for step in variant.key} for variant in sheet]


def fit_of(sheet, texts, index):
    pairs = zip(sheet, texts, strict=True)
    return fit([e for v, own in pairs for e in evidence(v.problem.id, v.freeze(), own, mark(v, own))], index)


@pytest.fixture(scope="module")
def klass():
    return sheets(12)


@pytest.fixture(scope="module")
def index(klass):
    return index_of(klass)


def test_right_answers_fit_their_own_sheet_and_name_it_when_marked_on_another(klass, index):
    for n, sheet in enumerate(klass):
        assert not fit_of(sheet, key_of(sheet), index).is_misfit
        swapped = fit_of(klass[n - 1], key_of(sheet), index)
        assert swapped.other.sheet == n
        assert all(map(swapped.doubts, IDS))


def test_students_who_slip_on_two_steps_in_five_fit_their_sheets(klass, index):
    random = Random(0)
    for sheet in klass:
        slips = [{step: slip(v, step, random) for step in v.key if random.random() < 0.4} for v in sheet]
        texts = [
            work_through(v, random, rounding=1, slips=s).texts for v, s in zip(sheet, slips, strict=True)
        ]
        assert not fit_of(sheet, texts, index).is_misfit


def test_one_copied_problem_is_doubted_alone(klass, index):
    found = fit_of(klass[0], key_of([klass[5][0], *klass[0][1:]]), index)
    assert (found.other.sheet, list(filter(found.doubts, IDS))) == (5, ["ols-sums"])
    assert found.is_misfit and found.shows_own_numbers


def test_nonsense_fits_no_sheet_but_little_work_is_no_misfit(klass, index):
    nonsense = [{step: f"0.{n}4321" for n, step in enumerate(v.key)} for v in klass[0]]
    found = fit_of(klass[0], nonsense, index)
    assert (found.shows_own_numbers, found.other) == (False, None)
    assert all(map(found.doubts, IDS))
    assert not fit_of(klass[0], [dict(list(nonsense[0].items())[:2]), {}, {}, {}], index).is_misfit


def test_sheets_issued_later_do_not_change_the_fit(klass, index):
    for source in klass[1], klass[8]:
        texts = key_of(source)
        assert fit_of(klass[0], texts, index.until(5)) == fit_of(klass[0], texts, index_of(klass[:6]))


def test_numbers_that_everyone_has_say_nothing():
    crabs = pin(Bank()["lda-crabs"], {"a": [1.5, 2.5], "b": [2.0, 3.0, 4.0], "x_new": 2.5})
    nonsense = {step: f"0.{n}4321" for n, step in enumerate(crabs.key)}
    assert fit_of([crabs], [nonsense], index_of([[crabs]] * 3)) == (0, 0, None, 0, 0)


def test_letters_tell_versions_apart():
    versions = sheets(4)
    for n, variant in enumerate(variant for sheet in versions for variant in sheet):
        for step in variant.key:
            if isinstance(variant.kinds[step], Number):
                offer_choices(variant, step, 5, Random(f"{n} {step}"))
    assert fit_of(versions[0], key_of(versions[2]), index_of(versions)).other.sheet == 2
    assert not fit_of(versions[2], key_of(versions[2]), index_of(versions)).is_misfit


@pytest.mark.parametrize(("misses", "blanks", "is_own"), [(2, 7, True), (2, 8, False), (0, 80, True)])
def test_eight_blanks_count_as_a_miss_but_only_beside_one(misses, blanks, is_own):
    assert Fit(0, misses, None, blanks).shows_own_numbers == is_own


@pytest.mark.parametrize(
    ("verdict", "credit", "misses"),
    [
        (Verdict.INCORRECT, 0, 1),
        (Verdict.INCORRECT, 0.5, 0),
        (Verdict.MISTAKE, 0, 0),
        (Verdict.FOLLOW_THROUGH, 0, 0),
    ],
)
def test_an_answer_that_is_explained_or_partly_right_is_no_miss(verdict, credit, misses):
    variant = pin(one_number(), {"x": 3.25})
    found = evidence("p", variant.freeze(), {"same": "9"}, {"same": Mark(verdict, credit, value=9.0)})
    assert fit(found, index_of([[variant]])).misses == misses


def test_a_key_that_very_many_sheets_have_names_none_of_them():
    problem = one_number()
    own, common = pin(problem, {"x": 1.0}), pin(problem, {"x": 3.25})
    index = KeyIndex().adding(enumerate([own.freeze()] * 300 + [common.freeze()] * 101))
    assert fit_of([own] * 12, [{"same": "3.25"}] * 12, index).other is None


@given(st.lists(st.sampled_from([1.0, 2.5, 3.25, 0.0]), min_size=1, max_size=12), st.integers(0, 12))
def test_the_index_agrees_with_counting(keys, split):
    problem = one_number()
    numbered = [(n, pin(problem, {"x": key}).freeze()) for n, key in enumerate(keys)]
    index = KeyIndex().adding(numbered[:split]).adding(numbered[split:])
    for key in keys:
        token, holders = Token.of_numbers(0, (key,)), [n for n, other in enumerate(keys) if other == key]
        assert list(index.holders(token)) == holders
        share = len(holders) / len(keys) if len(holders) > 1 else 0
        assert index.bits(token) == pytest.approx(-log2(max(share, {2.5: 0.01, 3.25: 0.001}.get(key, 0.1))))


@pytest.mark.parametrize(("later", "is_named"), [(7.0, True), (8.0, False)])
def test_an_answer_that_follows_tips_the_balance_for_a_sheet_or_against_it(later, is_named):
    """Among four sheets the bar is 8 bits. 3.25 weighs 10, less 2 for picking out its problem."""
    problem = one_number()

    @problem.step(Number(decimals=2), ask="")
    def total(same, y):
        return same + y

    givens = [(1.0, later - 3.25), (3.25, 3.75), (5.0, 1.0), (9.0, 1.0)]
    variants = [Variant(problem, {"x": x, "y": y}) for x, y in givens]
    found = fit_of(variants[:1], [{"same": "3.25", "total": str(later)}], index_of(zip(variants)))
    assert (found.other is not None) == is_named
