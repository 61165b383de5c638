"""One function in other forms, beside functions that are nearly it."""

from random import Random

import pytest

from autograder.answers import Formula

X, XY = Formula(["x"]), Formula(["x", "y"])
POSITIVE = Formula(["x"], positive=["x"])
BINOMIAL = Formula(["n", "k", "p"])

# A key, and the same function as a student might write it.
FORMS = [
    ("exp({a} + {b}x)/(1 + exp({a} + {b}x))", "1/(1 + e^(-({a}) - ({b})x))"),
    ("1/(1 + exp({a} + {b}x))", "1 - 1/(1 + exp(-({a} + {b}x)))"),
    ("-log(1 + exp({a} + {b}x))", "log(1/(1 + exp({a} + {b}x)))"),
    ("-log(1 + exp({a} + {b}x))", "log(1 - 1/(1 + exp(-({a} + {b}x))))"),
    ("exp({a} + {b}x)", "exp({a}) exp({b}x)"),
    ("{a}*exp({b}x)", "{a}/exp(-({b})x)"),
    ("{a} + {b}*log(x)", "{a} - ({b})*log(1/x)"),
    ("{a}*x^({b})", "{a}*exp({b}*log(x))"),
    ("{a}/({b} + x^2)", "2({a})/(2({b}) + 2x^2)"),
]


@pytest.mark.parametrize(("key", "form"), FORMS)
def test_rounded_coefficients_pass_in_any_form_and_the_next_digit_fails(key, form):
    random = Random(0)
    for _ in range(6):
        a, b = (random.choice([-1, 1]) * round(random.uniform(0.1, 4), 2) for _ in "ab")
        exact = X.value(key.format(a=a + 0.004, b=b - 0.004))
        answers = [form.format(a=a + da, b=b + db) for da, db in [(0, 0), (0.01, 0), (0, -0.01)]]
        assert [X.matches(X.read(text), exact) for text in answers] == [True, False, False], answers


@pytest.mark.parametrize(("key", "form"), FORMS)
def test_wrong_coefficients_are_found_in_any_form_for_follow_through(key, form):
    random = Random(0)
    for _ in range(6):
        a, b = (round(random.uniform(0.1, 4), 2) for _ in "ab")
        aligned = X.align(X.read(form.format(a=a, b=b)), X.value(key.format(a=-1.234, b=0.567)))
        assert aligned.numbers == pytest.approx(X.value(key.format(a=a, b=b)).numbers)


@pytest.mark.parametrize(
    ("key", "text", "numbers"),
    [
        ("exp(1.234 + 0.567x)", "exp(8.13) exp(x)^-2.48", (8.13, -2.48)),
        ("1.234x/(0.567 + x)", "8.44/(-1.24/x + 1)", (-1.24, 8.44)),
    ],
)
def test_coefficients_far_from_the_keys_are_found(key, text, numbers):
    assert X.align(X.read(text), X.value(key)).numbers == pytest.approx(numbers)


@pytest.mark.parametrize(
    ("kind", "key", "right", "wrong"),
    [
        # Rounded, in another form.
        (X, "1.234 + 0.567x", "log(exp(1.23 + 0.57x))", "log(exp(1.23 + 0.58x))"),
        (X, "log(exp(1.234 + 0.567x))", "1.23 + 0.57x", "1.23 + 0.58x"),
        (X, "1/(1 + exp(0.314x))", "1 - 1/(1 + exp(-0.31x))", "1 - 1/(1 + exp(-0.32x))"),
        (X, "1/(1 + exp(0 + 0.314x))", "1 - 1/(1 + exp(-0.31x))", "1 - 1/(1 + exp(0.01 - 0.31x))"),
        (X, "1/(1 + exp(0.003 + 0.314x))", "1 - 1/(1 + exp(-0.31x))", "1 - 1/(1 + exp(0.01 - 0.31x))"),
        (X, "exp(x + 0.5)", "1/exp(-1.004x - 0.5)", "1/exp(-1.006x - 0.5)"),
        (X, "-9.983x/(1 - 0.404x)", "-9.98/(1/x - 0.4)", "-9.98/(1/x - 0.41)"),
        (X, "-9.983x/(1 - 0.396x)", "-9.98/(1/x - 0.4)", "-9.98/(1/x - 0.39)"),
        (X, "x/(1.3 + x)", "1/(1.3/x + 1)", "1/(1.31/x + 1)"),
        (X, "0.004*(1000x + 1)", "4x", "0*(1000x + 1)"),
        (Formula(["x"], exact=True), "x + 1", "1 + x", "1.0000000001x + 1"),
        # A 1 is a coefficient in a polynomial, and elsewhere part of the shape.
        (X, "exp(x + 0.5)", "exp(1.004x + 0.5)", "exp(1.006x + 0.5)"),
        (X, "exp(2.5x - log(x))", "exp(2.504x - log(x))", "exp(2.5x - 1.004log(x))"),
        (X, "2.5/(1 + x)", "2.504/(1 + x)", "2.5/(1.004 + x)"),
        # Floats lose these far out, which forgives no other difference.
        (X, "2x - log(1 + exp(2x))", "log(exp(2x)/(1 + exp(2x)))", "log(exp(2x)/(1 + exp(x)))"),
        (X, "1.12x", "log(e^(1.12x))", "log(e^(1.12|x|))"),
        (X, "exp(2x)/(1 + exp(2x))", "1/(1 + 1/exp(2x))", "1/(1 + 2/exp(2x))"),
        (X, "log(1 - 1/(1 + exp(-x)))", "-log(1 + exp(x))", "-log(1 + exp(-x))"),
        (X, "-log(1 + exp(-x))", "log(1 - 1/(1 + exp(x)))", "log(1 - 1/(1 + exp(-x)))"),
        (X, "-log(1 + exp(x))", "log(1 - 1/(1 + exp(-x)))", "log(1 + 1/(1 + exp(-x)))"),
        (X, "|x|", "sqrt(x^2) + (x^3 - x^3)", "x + (x^3 - x^3)"),
        (X, "|x|", "sqrt(x^2) + (x - x)^2", "x + (x - x)^2"),
        (X, "|x - 50| exp(x)", "|50 - x|/exp(-x)", "(50 - x) exp(x)"),
        (X, "|x - 50| + exp(-x^2)", "|50 - x| + e^-(x x)", "50 - x + exp(-x^2)"),
        (X, "-log(1 + exp(x))", "log(-1/(1 + exp(-x)) + 1)", "log(1/(1 + exp(-x)))"),
        (X, "|x - 50|/exp(x/4)", "|50 - x| exp(-x/4)", "(50 - x)/exp(x/4)"),
        (X, "|x|", "|x| + (exp(x) - exp(x))", "x + (exp(x) - exp(x))"),
        (X, "|x|", "|x| + 0^2", "0^2 + sqrt(x)^2"),
        # Tiny values differ too, and no agreement is no proof.
        (Formula(["x"], sigfigs=3), "1e-15 sin(x)", "2e-15 sin(x/2) cos(x/2)", "1e-15 |sin(x)|"),
        (Formula(["x"], sigfigs=3), "1e-15 sin(x)", "1.001e-15 sin(x)", "1.1e-15 sin(x)"),
        (Formula(["x"], sigfigs=3), "5.678e9 exp(0.5x)", "5.68e9/exp(-0.5x)", "5.69e9/exp(-0.5x)"),
        (X, "log(x)", "log(x, e)", "log(x, 2)"),
        (X, "sqrt(log(x) - 20)", "(log(x) - 20)^0.5", "sqrt(x)"),
        # They part only far out, or are real only on a short stretch.
        (X, "|exp(x) - 0.001|", "|0.001 - exp(x)|", "exp(x) - 0.001"),
        (X, "|log(x) - 5|", "|5 - log(x)|", "5 - log(x)"),
        (X, "|0.002x - 50|", "|50 - 0.002x|", "50 - 0.002x"),
        (X, "|0x^2 + x - 5000|", "|5000 - x|", "5000 - x"),
        (POSITIVE, "|x - 5000 + 1/x|", "|5000 - x - 1/x|", "5000 - x - 1/x"),
        (X, "sqrt(1 - (100x - 7)^2)", "sqrt(4 - 4(100x - 7)^2)/2", "1 - (100x - 7)^2"),
        (X, "sqrt(1 - (x/1000 - 7)^2)", "sqrt(4 - 4(x/1000 - 7)^2)/2", "1"),
        (XY, "|x y|", "|x| |y|", "x y"),
        (XY, "|log(x/y) - 3|", "|3 - log(x/y)|", "3 - log(x/y)"),
        # Proportions and counts.
        (BINOMIAL, "choose(n, k) p^k", "n!/(k! (n - k)!) p^k", "n!/k! p^k"),
        (Formula(["p", "n"], positive=["p", "n"]), "sqrt(p(1-p)/n)", "sqrt(p - p^2)/sqrt(n)", "sqrt(p/n)"),
        (BINOMIAL, "log(k!) + log(1 - p)", "log(k! (1 - p))", "log(k! p)"),
        (Formula(["k", "p"]), "log(k!) + log(1 - p)", "log(k! (1 - p))", "log(k! p)"),
        (
            BINOMIAL,
            "log(choose(n, k)) + k log(p) + (n - k) log(1 - p)",
            "log(n!/(k! (n - k)!) p^k (1 - p)^(n - k))",
            "log(n!/k! p^k (1 - p)^(n - k))",
        ),
    ],
)
def test_a_right_formula_and_a_wrong_one_near_it(kind, key, right, wrong):
    assert [kind.matches(kind.read(text), kind.value(key)) for text in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("e^x", "exp(x)"),
        ("x^0.5", "sqrt(x)"),
        ("x^-0.5", "1/sqrt(x)"),
        ("(x + 1)^0", "1"),
        ("(x + 1)^1", "x + 1"),
        ("x y/x", "y"),
        ("(x + y)^6", "(x + y)^3 (y + x)^3"),
        ("(x + 1)^30", "(1 + x)^30"),
    ],
)
def test_spellings_have_the_same_coefficients(first, second):
    assert XY.read(first) == XY.read(second)
