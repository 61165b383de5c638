"""The bank's draws make each question worth asking, and ordinary work on them gets the mark that it should."""

import pytest

from autograder import Bank, draw, mark, pin

BANK = Bank()


def variants(id, count):
    return [draw(BANK[id], seed) for seed in range(count)]


def mark_one(variant, step, text):
    return mark(variant, {name: variant.printed_key(name) for name in variant.key} | {step: text})[step]


@pytest.mark.parametrize("other", ["by_aic", "by_bic"])
def test_cp_neither_repeats_nor_always_contradicts_another_criterion(other):
    assert 10 < sum(v.key["by_cp"] == v.key[other] for v in variants("cp-aic-bic", 40)) < 30


def test_the_three_independence_claims_never_have_one_answer():
    for variant in variants("d-separation", 12):
        assert {variant.key[f"{place}_claim"] for place in ("first", "second", "third")} == {"yes", "no"}


def test_the_crabs_region_does_not_end_at_the_weight_of_equal_probabilities():
    for variant in variants("logistic-crabs", 8):
        assert abs(variant.key["region_b"].boundaries[0] - variant.key["boundary"]) > 0.05


def test_crabs_without_a_threshold_are_classified_at_one_half():
    variant = pin(BANK["logistic-crabs"], {"a": [1.5, 2, 2.6], "b": [2.2, 3, 3.4]})
    assert variant.key["region_b"].boundaries[0] == pytest.approx(variant.key["boundary"])


def test_dropping_ties_from_a_permutation_count_is_named():
    # Of the pairs from 1 to 7, four have a sum above 10, and (4, 6) and (3, 7) tie at 10.
    given = {"a": [4, 6], "b": [1, 2, 3, 5, 7], "alternative": "greater"}
    variant = pin(BANK["permutation-test"], given)
    assert variant.key["extreme"] == 6
    assert all("ties" in mark_one(variant, "extreme", count).reason for count in ("4", "5"))


def test_sidaks_level_from_a_root_with_four_digits_is_right_and_bonferronis_is_not():
    for variant in variants("family-wise-error", 20):
        m, alpha = variant.given["m"], variant.given["alpha"]
        assert mark_one(variant, "level", f"{1 - round((1 - alpha) ** (1 / m), 4):.5f}").credit == 1
        assert mark_one(variant, "level", f"{alpha / m:.3g}").credit == 0.5


@pytest.mark.parametrize(
    ("id", "step", "units"),
    [
        (
            "local-regression",
            "radius",
            {"lake": "m", "traffic": "km", "pollen": "days", "battery": "minutes"},
        ),
        ("pca-scores", "prediction", {"cars": "m", "flats": "€", "lakes": "species", "runners": "min"}),
        ("regression-splines", "prediction", {"growth": "cm", "ozone": "µg/m³", "river": "m³/s"}),
        ("step-functions", "levels", {"claims": "euros", "screens": "h", "baking": "mm", "delays": "min"}),
        ("step-functions", "jumps", {"claims": "euros", "screens": "h", "baking": "mm", "delays": "min"}),
        (
            "polynomial-regression",
            "turning_point",
            {"wheat": "g/m²", "energy": "°C", "wages": "years", "batches": "tonnes"},
        ),
    ],
)
def test_an_answer_may_carry_its_storys_unit(id, step, units):
    for variant in variants(id, 8):
        answer = f"{variant.printed_key(step).strip('()')} {units[variant.given['story']]}"
        assert mark_one(variant, step, answer).verdict == "correct", answer
