from autograder import Given, Number, Plot, Problem, Rng, Set, require
from autograder.reference import testing

PValues = list[float]

STORIES = {
    "plain": ("A study tests", "null hypotheses"),
    "genes": ("A laboratory compares tumours with healthy tissue, and tests", "genes for a difference"),
    "trial": ("A clinical trial compares a drug with a placebo, and tests", "outcomes for an effect"),
    "website": ("An online shop tests", "changes to its website for an effect on sales"),
    "diet": ("A survey tests", "foods for an association with migraine"),
}

problem = Problem(
    "multiple-testing",
    title="Bonferroni, Holm and Benjamini–Hochberg",
    text=r"""
    << about[0] >> $m = << p_values | length >>$ << about[1] >>. Take the tests to be independent.
    <% for numbers, values in zip(names | batch(per_row), p_values | batch(per_row)) %>
    << table([["Test"] + numbers, ["$p$-value"] + values]) >>
    <% endfor %>
    Use the level $\alpha = << alpha >>$ for each procedure. A $p$-value that equals its threshold counts as
    within it.
    """,
    defaults={"story": "plain", "goal": "family"},
)


@problem.draw
def results(rng: Rng) -> Given:
    m, alpha = int(rng.integers(7, 11)), float(rng.choice([0.05, 0.1]))
    holm, bh = testing.holm_thresholds(alpha, m), testing.bh_thresholds(alpha, m)
    sure = int(rng.integers(1, 4))
    by_holm = sure + int(rng.integers(0, 3))
    by_bh = min(by_holm + int(rng.integers(0, 4)), m - 1)
    # One range for each rank. Those that only the last procedure rejects may miss their own threshold.
    ranges = [
        *[(0.05 * holm[0], 0.9 * holm[0])] * sure,
        *[(1.03 * holm[0], 0.98 * holm[j]) for j in range(sure, by_holm)],
        *[(max(1.05 * holm[by_holm], 0.7 * bh[by_bh - 1]), 0.98 * bh[by_bh - 1])] * (by_bh - by_holm),
        *[(1.05 * bh[j], 1.05 * bh[j] + alpha * rng.choice([0.2, 0.2, 2, 8])) for j in range(by_bh, m)],
    ]
    if by_bh >= by_holm + 2 and rng.integers(2):
        # Holm's first failure is then followed by a p-value that would pass.
        ranges[by_holm : by_holm + 2] = [(1.02 * holm[by_holm], 0.99 * holm[by_holm + 1])] * 2
    require(all(low < high for low, high in ranges))
    p_values = [round(float(f"{rng.uniform(low, high):.2g}"), 4) for low, high in ranges]
    require(len(set(p_values)) == m)
    require(all(abs(p - limit) > 0.01 * limit for p in p_values for limit in (holm[0], alpha)))
    return {
        "story": str(rng.choice([name for name in STORIES if name != "plain"])),
        "p_values": rng.permutation(p_values),
        "alpha": alpha,
        "goal": str(rng.choice(["family", "discovery"])),
    }


@problem.derive
def about(story: str) -> tuple[str, str]:
    return STORIES[story]


@problem.derive
def names(p_values: PValues) -> list[int]:
    return list(range(1, len(p_values) + 1))


@problem.derive
def per_row(p_values: PValues) -> int:
    """How many p-values fit across the page."""
    return 10 if all(p == round(p, 4) for p in p_values) else 5


@problem.step(
    Number(sigfigs=3, proportion=True),
    ask="What threshold does the Bonferroni method set for each $p$-value?",
    room=1,
    work=r"""
    The chance of any false rejection is at most the sum of the tests' levels, so each test gets
    $\alpha / m = << alpha >> / << p_values | length >>$.
    """,
)
def threshold(p_values: PValues, alpha: float) -> float:
    return testing.bonferroni_threshold(alpha, len(p_values))


@problem.step(
    Number(whole=True),
    ask="How many null hypotheses does the Bonferroni method reject?",
    room=1,
    work="Count the $p$-values that are at most << threshold >>.",
)
def bonferroni_count(p_values: PValues, threshold: float) -> int:
    return len(testing.step_down(p_values, [threshold] * len(p_values)))


def unless(count: int, *others: float) -> int | None:
    """A wrong method's count, where it can be told from the others."""
    return None if count in others else count


@bonferroni_count.mistake(r"That compares each $p$-value with $\alpha$, without a correction.")
def uncorrected(p_values: PValues, alpha: float, bonferroni_count: float) -> int | None:
    return unless(sum(p <= alpha for p in p_values), bonferroni_count)


def comparison(p_values: PValues, thresholds: tuple[float, ...], last: int) -> list[list[float | bool]]:
    """The rows of a worked table, around the rank where the procedure stops."""
    ranked = enumerate(zip(sorted(p_values), thresholds, strict=True), 1)
    rows = [[j, p, float(f"{limit:.4g}"), bool(testing.step_down([p], [limit]))] for j, (p, limit) in ranked]
    return rows[max(0, last - 10) : last + 10]


@problem.derive
def holm_rows(p_values: PValues, alpha: float) -> list[list[float | bool]]:
    thresholds = testing.holm_thresholds(alpha, len(p_values))
    return comparison(p_values, thresholds, len(testing.holm(p_values, alpha)))


@problem.derive
def bh_rows(p_values: PValues, alpha: float) -> list[list[float | bool]]:
    thresholds = testing.bh_thresholds(alpha, len(p_values))
    return comparison(p_values, thresholds, len(testing.benjamini_hochberg(p_values, alpha)))


@problem.step(
    Number(whole=True),
    ask="How many null hypotheses does Holm's method reject?",
    points=2,
    room=4,
    work=r"""
    Sort the $p$-values and compare the $j$th smallest with $\alpha / (m - j + 1)$. Reject from the smallest
    up, and stop at the first that is not within its threshold
    <%- if holm_count < p_values | length %>, here at $j = << holm_count + 1 >>$<% endif %>.
    << table(holm_rows, header=["$j$", "$p_{(j)}$", "Threshold", "Within?"]) >>
    """,
)
def holm_count(p_values: PValues, alpha: float) -> int:
    return len(testing.holm(p_values, alpha))


@holm_count.mistake("Holm's method stops at the first failure, even if a later $p$-value would pass.")
def does_not_stop(p_values: PValues, alpha: float, holm_count: float) -> int | None:
    return unless(len(testing.step_up(p_values, testing.holm_thresholds(alpha, len(p_values)))), holm_count)


@problem.step(
    Number(whole=True),
    ask="How many null hypotheses does the Benjamini–Hochberg procedure reject?",
    points=2,
    room=4,
    work=r"""
    Compare the $j$th smallest $p$-value with $j\alpha / m$. Find the *last* one that is within its
    threshold, and reject it and all smaller ones, even those that miss their own.
    << table(bh_rows, header=["$j$", "$p_{(j)}$", "Threshold", "Within?"]) >>
    """,
)
def bh_count(p_values: PValues, alpha: float) -> int:
    return len(testing.benjamini_hochberg(p_values, alpha))


@problem.derive
def before_first_failure(p_values: PValues, alpha: float) -> int:
    return len(testing.step_down(p_values, testing.bh_thresholds(alpha, len(p_values))))


@bh_count.mistake("Do not stop at the first failure. Find the largest $p$-value within its threshold.")
def stops_early(before_first_failure: int, bh_count: float) -> int | None:
    return unless(before_first_failure, bh_count)


@bh_count.mistake("Reject every $p$-value below the last that passes, even one that misses its threshold.")
def counts_passes(p_values: PValues, alpha: float, before_first_failure: int, bh_count: float) -> int | None:
    pairs = zip(sorted(p_values), testing.bh_thresholds(alpha, len(p_values)), strict=True)
    return unless(sum(p <= limit for p, limit in pairs), bh_count, before_first_failure)


def test_set(names: list[int]) -> Set:
    return Set([str(name) for name in names])


@problem.step(
    test_set,
    ask=r"""
    The researchers require that <% if goal == "family" %>the probability of even one false rejection
    <%- else %>the expected share of false rejections among all rejections<% endif %> be at most $\alpha$.
    Of the three procedures, they use the most powerful one that guarantees this. List the tests, by number,
    whose null hypotheses they reject.
    """,
    room=1,
    work=r"""
    <% if goal == "family" %>That is the family-wise error rate. Benjamini–Hochberg does not control it.
    The other two do, and Holm never rejects fewer than Bonferroni.<% else %>That is the false discovery
    rate. All three control it, and Benjamini–Hochberg never rejects fewer than the others.<% endif %>
    So take the tests with the smallest $p$-values, << reported | length >> in all.
    """,
)
def reported(p_values: PValues, names: list[int], goal: str, holm_count: float, bh_count: float) -> list[int]:
    count = holm_count if goal == "family" else bh_count
    ranked = sorted(names, key=lambda name: p_values[name - 1])
    return [name for rank, name in enumerate(ranked, 1) if rank <= count]


@reported.figure
def thresholds(p_values: PValues, names: list[int], alpha: float) -> Plot:
    m = len(p_values)
    alt = "The sorted p-values against their ranks, with Holm's and Benjamini and Hochberg's thresholds."
    ticks = names if m <= 12 else None
    plot = Plot(alt, "rank $j$", "$p$-value", x_ticks=ticks, y_range=(0, 1.3 * alpha), size=(190, 150))
    plot.line(names, testing.holm_thresholds(alpha, m), dash="dashed", label="Holm")
    return plot.line(names, testing.bh_thresholds(alpha, m), label="B–H").points(names, sorted(p_values))
