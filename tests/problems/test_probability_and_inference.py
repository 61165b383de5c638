"""The problems with fixed names solve any valid data, and work from the printed tables earns full marks."""

import json
import math
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy import stats

from autograder import Bank, draw, mark, pin
from autograder.drawing import choices

BANK = Bank()
EXAMPLES = json.loads((Path(__file__).parent / "data/probability-and-inference.json").read_text())
RNG = np.random.default_rng(0)


def binomial(n, p, k):
    law = stats.binom(n, p)
    return {"mean": law.mean(), "variance": law.var(), "exactly": law.pmf(k), "at_most": law.cdf(k)}


def welch(x, y):
    test = stats.ttest_ind(x, y, equal_var=False)
    return {"t": test.statistic, "df": test.df, "p_value": test.pvalue}


def anova(groups):
    test, within = stats.f_oneway(*groups), sum(len(group) * np.var(group) for group in groups)
    values = np.concatenate(groups)
    between = len(values) * values.var() - within
    return {"ss_between": between, "ss_within": within, "f": test.statistic, "p_value": test.pvalue}


def chi_square(counts):
    test = stats.chi2_contingency(counts, correction=False)
    return {"statistic": test.statistic, "df": test.dof, "p_value": test.pvalue}


def sample(size, centre=0.0, scale=1.0):
    return (scale * RNG.normal(centre, 1, size).round(3)).tolist()


BINOMIALS = [
    (1, 0.5, 0),
    (1, 0.3, 1),
    (6, 0, 0),
    (6, 1, 6),
    (6, 1, 2),
    (4, 0.2, 6),
    (40, 0.9, 3),
    (5000, 0.4, 1990),
]
PAIRS = [([1, 2], [5, 9]), ([3, 3, 3], [1, 2, 6]), ([1, 2, 3], [1, 2, 3]), (sample(300), sample(90, 3))]
PAIRS += [(sample(7, scale=1e-5), sample(4, scale=1e-5)), (sample(25, scale=1e6), sample(30, scale=1e6))]
GROUPS = [
    [[1], [2, 4]],
    [[1, 3], [0, 4]],
    [[2, 2], [1, 5], [9]],
    [sample(40, centre) for centre in range(12)],
]
TABLES = [[[5, 0], [0, 5]], [[2, 4], [3, 6]], [[4, 4], [4, 4]], RNG.integers(0, 900, (9, 12)).tolist()]
UNUSUAL = [
    *[("binomial-count", binomial, dict(zip("npk", case, strict=True))) for case in BINOMIALS],
    *[("two-sample-t", welch, {"x": x, "y": y}) for x, y in PAIRS],
    *[("anova-table", anova, {"groups": groups}) for groups in GROUPS],
    *[("chi-square-table", chi_square, {"counts": counts}) for counts in TABLES],
]


def assert_solves(folder, id, given, expected):
    key = pin(BANK[id], given).key
    assert {name: key[name] for name in expected} == pytest.approx(expected, rel=1e-6, abs=1e-300)
    folder.run("preview", id, "--given", folder.write("given.json", json.dumps(given)), "--format", "html")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["problem"])
def test_the_example_comes_out_as_in_r(folder, example):
    assert_solves(folder, example["problem"], example["given"], example["expect"])


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize(("id", "oracle", "given"), UNUSUAL, ids=[case[0] for case in UNUSUAL])
def test_unusual_data_come_out_as_in_scipy(folder, id, oracle, given):
    assert_solves(folder, id, given, oracle(**given))


def printed_row(variant, label):
    text = re.sub(r"[^ -~\n]", "", variant.question("p_value").text)
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]
    return [float(cell) for cell in [row for row in rows if row[:1] == [label]][-1][1:]]


@pytest.mark.parametrize(
    ("id", "statistic", "sides"),
    [
        ("one-sample-t", "t", 2),
        ("paired-t", "t", 1),
        ("two-sample-t", "t", 2),
        ("anova-table", "f", 1),
        ("chi-square-table", "statistic", 1),
        ("goodness-of-fit", "statistic", 1),
    ],
)
def test_bounds_from_the_printed_table_earn_full_marks_and_the_next_ones_do_not(id, statistic, sides):
    tails = [sides * tail for tail in (0.1, 0.05, 0.025, 0.01, 0.005)]
    bounds = [f"p > {tails[0]}", *map("{1} < p < {0}".format, tails, tails[1:]), f"p < {tails[-1]}"]
    for seed in range(8):
        variant = draw(BANK[id], seed)
        key, answers = variant.key, {name: variant.printed_key(name) for name in variant.key}
        df = int(key["df"]) if "df" in key else (int(key["df_between"]), int(key["df_within"]))
        place = sum(abs(float(answers[statistic])) > value for value in printed_row(variant, str(df)))
        marks = mark(variant, answers | {"p_value": bounds[place]})
        assert {each.verdict for each in marks.values()} == {"correct"}, seed
        assert mark(variant, answers | {"p_value": bounds[place - 3]})["p_value"].credit < 1


@pytest.mark.parametrize("id", ["one-sample-t", "paired-t", "two-sample-t", "anova-table", "goodness-of-fit"])
def test_the_table_is_enough_to_pick_a_p_value_from_options(id):
    tails = [(2 if "sample" in id else 1) * tail for tail in (0.1, 0.05, 0.025, 0.01, 0.005)]
    for seed in range(4):
        variant = draw(BANK[id], seed)
        options = choices(variant, "p_value", 5, Random(seed)).values()
        columns = [sum(p > tail for tail in tails) for p in options]
        assert len(columns) == 5
        assert columns.count(sum(variant.key["p_value"] > tail for tail in tails)) <= 1


def four_digits(number):
    return float(f"{number:.4g}")


def test_binomial_terms_from_powers_with_four_digits_are_right():
    for n, p, k in [(9, 0.3, 3), *((n, p, 3) for n in range(7, 15) for p in (0.15, 0.3, 0.35, 0.45))]:
        powers = [four_digits(p**x) * four_digits((1 - p) ** (n - x)) for x in range(k + 1)]
        terms = [four_digits(math.comb(n, x) * power) for x, power in enumerate(powers)]
        values = {"exactly": terms[k], "at_most": sum(terms), "at_least": 1 - sum(terms[:k])}
        marks = mark(
            pin(BANK["binomial-count"], {"n": n, "p": p, "k": k}),
            {name: f"{x:.3f}" for name, x in values.items()},
        )
        assert [marks[name].credit for name in values] == [1, 1, 1], (n, p)


@pytest.mark.parametrize(
    ("id", "step", "words"),
    [
        (
            "binomial-count",
            "mean",
            {"seeds": "seeds", "calls": "calls", "parcels": "parcels", "penalties": "kicks"},
        ),
        (
            "mle-poisson",
            "rate",
            {"bakery": "cakes per week", "lifeboat": "per month", "server": "/h", "meteors": "a night"},
        ),
        (
            "power-sample-size",
            "size",
            {"cables": "cables", "waiting": "patients", "apples": "apples", "salt": "slices"},
        ),
    ],
)
def test_an_answer_may_name_what_it_counts(id, step, words):
    for variant in (draw(BANK[id], seed) for seed in range(10)):
        answer = f"{variant.printed_key(step)} {words[variant.given['story']]}"
        assert mark(variant, {step: answer})[step].verdict == "correct", answer
