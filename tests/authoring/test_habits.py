"""What a user of R or LaTeX types in a cell ends in its line, and in what to write instead."""

import pytest

from autograder import AutograderError, draw
from autograder.authoring import load

DOCUMENT = """# Title
```{{python}}
x, n = rng.normal(size=4).round(1), rng.integers(3, 9)
{}
```
<< v >>
## Well?
Answer: yes
"""


def message(folder, code):
    with pytest.raises(AutograderError, match=r"mine\.md, line 4: ") as raised:
        draw(load(folder.write("mine.md", DOCUMENT.format(code))), 0)
    return str(raised.value)


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("my.v <- 3", "assigns with ="),
        ("3 -> v", "assigns with ="),
        ("v <- function(x) x + 1", "def f(x):"),
        ("v = x$age", 'd["name"]'),
        ("v = x %*% x", "@ for %*%"),
        ("v = x |> sum()", "with a dot"),
        ("v = rng.choice(1:10)", "np.arange(1, 11)"),
        ("for (i in 1:3) v = i", "range(3):"),
        ("v = if (n > 2) 1 else 2", "a if condition else b"),
        ("v = n > 1 && n < 5", "`and`"),
        ("v = x[, 1]", "a[:, 0]"),
        ("v = lm(x ~ n)", "linregress"),
        ("v = np.mean(x, na.rm=True)", "nanmean"),
        ("lambda = 3", "lam for lambda"),
        ("v = “a”", "straight quotes"),
        ("v = 3 − n²", "keyboard"),
        ("v = 2n", "Write *"),
        ("v = 5!", "factorial"),
        ("v = 5%", "0.05"),
        (r"v = \frac{1}{2}", "not LaTeX"),
        (r"v = '\underline x'", "raw string"),
        ("v = len('a$b && c'", "its partner"),
        ("v = 'a", "quote"),
        ("\tv = 1", "four spaces"),
        ("v = n +", "missing or left over"),
        ("v = TRUE", "write True"),
        ("v = length(x)", "len(x)"),
        ("v = rnorm(3)", "rng.normal"),
        ("v = qchisq(0.95, 2)", "stats.chi2.ppf"),
        ("v = dbinom(1, 2, 0.5)", "stats.binom.pmf"),
        ("v = read.csv(n)", "pd.read_csv"),
        ("v = mean(x)", "np.mean"),
        ("v = math.e", "import math"),
        ("v = norm.cdf(1)", "from scipy.stats import norm"),
        ("v = descriptive.mean(x)", "from autograder.reference import descriptive"),
        ("v = nn", "Did you mean 'n'"),
        ("v = x.mean", "round brackets"),
    ],
)
def test_a_habit_is_refused_with_its_fix(folder, code, fix):
    assert fix in message(folder, code)


@pytest.mark.parametrize(
    ("setting", "fix"),
    [("title: Mine", "after #"), ("minute: 3", "'minutes'"), ("minutes: ten", "minutes: 10")],
)
def test_wrong_front_matter_is_named_before_the_missing_title(folder, setting, fix):
    with pytest.raises(AutograderError, match=f"line 3: .*{fix}"):
        load(folder.write("mine.md", f"---\n# A comment\n{setting}\n---\n## Well?\nAnswer: yes"))


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("v = x[4]", "counts from 0"),
        ("v = x[n / 2]", "//"),
        ("v = x[x > 0 & x < 1]", "(x > 0) & (x < 1)"),
        ("v = n(n - 1)", "Write *"),
        ("v = round(x, 2)", "x.round(2)"),
        ("v = [1] - [2]", "np.array"),
        ("v = [1, 2].mean()", "np.array"),
        ("v = sum(3)", "single value"),
        ("v = 1 / 0", "require"),
        ("v = np.sqr(2)", "Did you mean 'sqrt'"),
        ("v = x.median()", "np.median(x)"),
        ("v = rng.sample(x, 2)", "rng.choice"),
        ("set.seed(1)", "seeded"),
        ("v = pd.DataFrame({'age': x})['Age']", "Did you mean 'age'"),
        ("v = pd.DataFrame({'age': x})[0, 0]", ".iloc"),
        ("v = (HERE / 'mien.md').read_text()", "Did you mean 'mine.md'"),
        ("from statistics import maen", "Did you mean 'mean'"),
        (
            "v = Plot('It').points(x, x, lable='a')",
            "Did you mean 'label'? Check the arguments against points(xs, ys,",
        ),
        ("v = Number(2)", "Number(*, decimals=None"),
        ("v = int('a' * n, 2) + 1", "Here n = "),
    ],
)
def test_pythons_own_errors_come_with_a_fix(folder, code, fix):
    assert fix in message(folder, code)


def test_an_authors_own_message_stands_as_it_is(folder):
    assert message(folder, "raise ValueError('Too few.')").endswith(": Too few.")
