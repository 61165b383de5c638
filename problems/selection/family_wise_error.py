from autograder import Choice, Given, Number, Plot, Problem, Rng
from autograder.reference import inference, testing

# Who searches, among what, and for an association with what.
STORIES = {
    "plain": ("An analyst", "predictors", "a response"),
    "genes": ("A geneticist", "genetic markers", "blood pressure"),
    "fund": ("A fund manager", "trading signals", "the next day's return"),
    "diet": ("A nutritionist", "foods", "hours of sleep"),
    "plant": ("An engineer", "machine settings", "the rate of defects"),
}

# A way to test after selecting: what is done, whether its p-value is valid, and why.
PLANS = {
    "fresh": (
        "choose the best candidate on these data, then test only that one on a newly collected sample",
        True,
        "The new sample played no part in the choice, so it gives one honest test.",
    ),
    "split": (
        "split a new sample at random, choose the best candidate on one half, and test it on the other half",
        True,
        "The half that is tested played no part in the choice. The price is a loss of power.",
    ),
    "registered": (
        "name one candidate before collecting a new sample, and test only that one on the new sample",
        True,
        "A hypothesis that is fixed in advance is not selected by the data that test it.",
    ),
    "shuffled": (
        "shuffle the response many times, repeat the whole search each time, and report the share of "
        "searches, the real one included, whose best $p$-value is at most the real one",
        True,
        "Each shuffle goes through the same selection as the real data, so the comparison is fair.",
    ),
    "refit": (
        "refit the model on the same data with only the best candidate, and report the usual $p$-value",
        False,
        "Refitting does not undo the search: the same data chose the candidate and test it.",
    ),
    "stepwise": (
        "run forward selection on these data, and report the usual $p$-value of the first candidate to enter",
        False,
        "The usual test assumes a model that was fixed in advance, but this one was chosen to look good.",
    ),
    "late-split": (
        "choose the best candidate on all these data, then test it on a random half of them",
        False,
        "That half helped to choose the candidate. The split has to come before the search.",
    ),
    "pooled": (
        "choose the best candidate on these data, collect a few more cases, and test it on all the cases",
        False,
        "The cases that chose the candidate are still in the test, and still flatter it.",
    ),
}

problem = Problem(
    "family-wise-error",
    title="Family-wise error and testing after selection",
    text=r"""
    << about[0] >> tests each of $m = << m >>$ << about[1] >> for an association with << about[2] >>, at the
    level $\alpha = << alpha >>$. The report mentions only the best candidate, whose $p$-value of
    << smallest >> was the smallest of all. Take the tests to be independent, and each $p$-value to be uniform
    on $[0, 1]$ when its null hypothesis is true.
    """,
    defaults={"story": "plain", "plan": "refit"},
)


@problem.draw
def search(rng: Rng) -> Given:
    m, alpha = int(rng.integers(6, 41)), float(rng.choice([0.05, 0.05, 0.1]))
    overall = alpha * (rng.uniform(0.45, 0.85) if rng.integers(2) else rng.uniform(1.3, 3.5))
    return {
        "story": str(rng.choice([name for name in STORIES if name != "plain"])),
        "m": m,
        "alpha": alpha,
        "smallest": float(f"{testing.sidak_threshold(overall, m):.2g}"),
        "plan": str(rng.choice(list(PLANS))),
    }


@problem.derive
def about(story: str) -> tuple[str, str, str]:
    return STORIES[story]


@problem.step(
    Number(decimals=2, positive=True),
    ask="If all the null hypotheses are true, how many false rejections are expected?",
    room=1,
    work=r"Each test rejects with probability $\alpha$, so expect $m\alpha = << m >> \cdot << alpha >>$.",
)
def expected(m: int, alpha: float) -> float:
    return m * alpha


@problem.step(
    Number(decimals=3, proportion=True),
    ask="If all the null hypotheses are true, what is the probability of at least one false rejection?",
    symbol=r"\mathrm{FWER}",
    points=1.5,
    work=r"""
    This is the family-wise error rate. By independence, the chance that none of the tests rejects is
    $(1 - \alpha)^m$, so
    $$\mathrm{FWER} = 1 - << 1 - alpha >>^{<< m >>}.$$
    """,
)
def fwer(m: int, alpha: float) -> float:
    return testing.family_wise_error(alpha, m)


@fwer.mistake("That is the probability of no false rejection. Subtract it from 1.", credit=0.5)
def no_rejection(fwer: float) -> float:
    return 1 - fwer


@fwer.mistake(r"$m\alpha$ is only an upper bound, because several tests can reject at once.")
def adds_levels(m: int, alpha: float) -> float:
    return m * alpha


@fwer.figure
def growth(m: int, alpha: float, fwer: float) -> Plot:
    alt = "The family-wise error rate climbs towards 1 as the number of tests grows."
    plot = Plot(alt, "number of tests", "FWER", x_range=(0, 2 * m), y_range=(0, 1), size=(190, 120))
    return plot.curve(lambda tests: testing.family_wise_error(alpha, tests), 1, 2 * m).points([m], [fwer])


@problem.step(
    Number(sigfigs=3, proportion=True),
    ask="At what level must each test be run for the family-wise error rate to be exactly << alpha >>?",
    symbol=r"\alpha'",
    points=1.5,
    work=r"""
    Solve $1 - (1 - \alpha')^m = << alpha >>$, which gives Šidák's level
    $\alpha' = 1 - << 1 - alpha >>^{1 / << m >>}$. Bonferroni's $\alpha / m$ is slightly smaller.
    """,
)
def level(m: int, alpha: float) -> float:
    return testing.sidak_threshold(alpha, m)


@level.mistake(r"Bonferroni's $\alpha / m$ keeps the rate below << alpha >>, not exactly at it.", credit=0.5)
def bonferroni(m: int, alpha: float) -> float:
    return testing.bonferroni_threshold(alpha, m)


@problem.step(
    Number(decimals=4, proportion=True),
    ask="""
    If all the null hypotheses are true, what is the probability that the smallest of the << m >> $p$-values
    is at most << smallest >>?
    """,
    points=1.5,
    work=r"""
    The smallest exceeds << smallest >> only if all << m >> do, so the probability is
    $$1 - (1 - << smallest >>)^{<< m >>}.$$
    This is the best candidate's $p$-value once the search is allowed for.
    """,
)
def adjusted(m: int, smallest: float) -> float:
    return testing.family_wise_error(smallest, m)


@adjusted.mistake("That is Bonferroni's upper bound. Independence gives the exact value.", credit=0.5)
def upper_bound(m: int, smallest: float) -> float:
    return m * smallest


@adjusted.mistake("That holds for one test chosen in advance, not for the best of << m >>.")
def ignores_search(smallest: float) -> float:
    return smallest


@problem.step(
    Choice(
        ["yes", "no"],
        synonyms={"significant": "yes", "not significant": "no", "rejected": "yes", "not rejected": "no"},
    ),
    ask="Allowing for the search, is the best candidate significant at the family-wise level << alpha >>?",
    room=0,
    work=r"""
    Compare the adjusted $p$-value with the level: $<< adjusted | fixed(4) >>
    << "\\le" if significant == "yes" else ">" >> << alpha >>$. Comparing << smallest >> with $\alpha'$ comes
    to the same.
    """,
)
def significant(adjusted: float, alpha: float) -> bool:
    return inference.rejects(adjusted, alpha)


@significant.route
def against_the_level(smallest: float, level: float) -> bool:
    return inference.rejects(smallest, level)


@problem.derive
def proposal(plan: str) -> tuple[str, bool, str]:
    return PLANS[plan]


@problem.step(
    Choice(["yes", "no"], synonyms={"valid": "yes", "not valid": "no", "invalid": "no"}),
    ask="""
    A colleague suggests this instead: << proposal[0] >>. If no candidate has any association, is the
    resulting $p$-value valid without a further correction?
    """,
    room=0,
    work="<< proposal[2] >>",
)
def valid(proposal: tuple[str, bool, str]) -> bool:
    return proposal[1]
