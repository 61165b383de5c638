from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import causal, descriptive

Counts = list[int]
Values = tuple[float, ...]

MOST_ASKED = 5  # With more strata than this, the others' values are only intermediate.


class Story(NamedTuple):
    setting: str
    success: str
    arms: tuple[str, str]
    confounder: str
    strata: tuple[str, ...]


STORIES = {
    "plain": Story(
        "A study compares a treatment with a control.",
        "a good outcome",
        ("treatment", "control"),
        "stratum",
        (),
    ),
    "hernia": Story(
        "A hospital reviews its hernia repairs. The surgeons chose the method for each patient.",
        "a recovery without complications",
        ("keyhole surgery", "open surgery"),
        "size of hernia",
        ("small", "large"),
    ),
    "course": Story(
        "Students on a calculus course chose whether to attend in person or online.",
        "a pass",
        ("in person", "online"),
        "level of preparation",
        ("strong", "weak"),
    ),
    "trees": Story(
        "A forestry service planted oak seedlings, and its rangers chose how to protect each one.",
        "survival for three years",
        ("plastic tube", "wire mesh"),
        "type of soil",
        ("moist", "dry"),
    ),
    "support": Story(
        "The customers of an internet provider chose how to contact its help desk.",
        "a fault mended on the same day",
        ("phone", "chat"),
        "type of fault",
        ("simple", "complex"),
    ),
}

problem = Problem(
    "simpson",
    title="Pooled and adjusted comparisons",
    text=r"""
    << about.setting >> A success ($Y = 1$) is << about.success >>. Let $X = 1$ for "<< about.arms[0] >>" and
    $X = 0$ for "<< about.arms[1] >>". Assume that the << about.confounder >>, $Z$, is the only confounder.
    << table(
        zip(strata, treated_successes, treated_totals, control_successes, control_totals),
        header=[
            about.confounder, about.arms[0] ~ ": successes", "out of", about.arms[1] ~ ": successes", "out of"
        ]
    ) >>
    Give each difference as a difference of proportions, $X = 1$ minus $X = 0$.
    """,
    defaults={"story": "plain"},
)


@problem.draw
def counts(rng: Rng) -> Given:
    # The better arm gets the hard cases often enough for half of the tables to show a reversal.
    lead, burdened = rng.choice([-1, 1]), rng.random() < 0.56
    hard_shares = [rng.uniform(0.62, 0.85), rng.uniform(0.15, 0.38)][:: lead if burdened else -lead]
    base = rng.uniform([0.78, 0.36], [0.88, 0.56])
    gaps = lead * rng.uniform([0.03, 0.05], [0.1, 0.16])
    given: Given = {"story": str(rng.choice(list(STORIES)[1:]))}
    for arm, side, share in zip(("treated", "control"), (0.5, -0.5), hard_shares, strict=True):
        size = rng.integers(180, 420)
        totals = [round(size * (1 - share)), round(size * share)]
        given[f"{arm}_totals"] = totals
        given[f"{arm}_successes"] = ((base + side * gaps) * totals).round().astype(int)
    study = causal.stratify(**{name: value for name, value in given.items() if name != "story"})
    require(min(map(abs, [study.association, *study.effects])) > 0.02)
    require(abs(study.effects[0] - study.effects[1]) > 0.03 and abs(study.weights[0] - 0.5) > 0.04)
    return given


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def strata(about: Story, treated_totals: Counts) -> list[str]:
    numbers = [str(index + 1) for index in range(len(treated_totals))]
    return list(about.strata) if len(about.strata) == len(numbers) else numbers


@problem.derive
def asked_strata(strata: list[str]) -> str:
    return ", ".join(strata[:MOST_ASKED])


@problem.derive
def study(
    treated_successes: Counts, treated_totals: Counts, control_successes: Counts, control_totals: Counts
) -> causal.Stratified:
    return causal.stratify(treated_successes, treated_totals, control_successes, control_totals)


@problem.step(
    Number(decimals=3),
    ask=r"Estimate the association $\alpha = E(Y \mid X = 1) - E(Y \mid X = 0)$.",
    symbol=r"\hat\alpha",
    work=r"""
    The association ignores $Z$, so add up each arm's counts before dividing:
    $$\hat\alpha = \frac{<< treated_successes | sum >>}{<< treated_totals | sum >>}
    - \frac{<< control_successes | sum >>}{<< control_totals | sum >>}
    = << study.treated_rate >> - << study.control_rate >>.$$
    """,
)
def association(study: causal.Stratified) -> float:
    return study.association


@association.mistake(
    "Add up the counts before dividing. The plain mean of the rows' rates ignores their sizes."
)
def averages_rates(study: causal.Stratified) -> float:
    return descriptive.mean(study.effects)


@association.mistake("Subtract the other way round: $X = 1$ minus $X = 0$.", credit=0.5)
def control_first(association: float) -> float:
    return -association


@problem.step(
    Vector(decimals=3),
    ask=r"Estimate the causal risk difference $\theta(z)$ for $z$ = << asked_strata >>, in that order.",
    symbol=r"\hat\theta(z)",
    points=2,
    work=r"""
    Within a row $Z$ is fixed, so no confounding is left, and the difference of the rates is causal.
    <% for i in range(strata | length) %>
    - << strata[i] >>: $<< treated_successes[i] >> / << treated_totals[i] >> -
      << control_successes[i] >> / << control_totals[i] >> =
      << study.treated_rates[i] | fixed(4) >> - << study.control_rates[i] | fixed(4) >>$
    <%- endfor %>
    """,
)
def effects(study: causal.Stratified) -> Values:
    return study.effects[:MOST_ASKED]


@effects.figure
def bars(study: causal.Stratified, about: Story, strata: list[str]) -> Plot | None:
    if len(strata) > MOST_ASKED:
        return None
    rates = [*study.treated_rates, study.treated_rate], [*study.control_rates, study.control_rate]
    plot = Plot("Each arm's success rate, by stratum and pooled.", y_label="success rate", size=(190, 125))
    return plot.bars([*strata, "pooled"], dict(zip(about.arms, rates, strict=True)))


@problem.step(
    Vector(decimals=3, proportion=True),
    ask=r"Estimate $P(Z = z)$ from the whole study, for $z$ = << asked_strata >>, in that order.",
    symbol=r"\hat P(Z = z)",
    room=1,
    work=r"""
    Count both arms together. The rows hold
    <% for a, b in zip(treated_totals, control_totals) %>$<< a >> + << b >> = << a + b >>$, <% endfor %>
    out of << treated_totals | sum + control_totals | sum >> in all.
    """,
)
def weights(study: causal.Stratified) -> Values:
    return study.weights[:MOST_ASKED]


@weights.mistake("Those are the shares among $X = 1$ alone. Count both arms.")
def treated_only(treated_totals: Counts) -> Values:
    return descriptive.proportions(treated_totals)[:MOST_ASKED]


@problem.derive
def all_effects(effects: Values, study: causal.Stratified) -> Values:
    return effects + study.effects[MOST_ASKED:]


@problem.derive
def all_weights(weights: Values, study: causal.Stratified) -> Values:
    return weights + study.weights[MOST_ASKED:]


@problem.step(
    Number(decimals=3),
    ask=r"Estimate the causal risk difference $\theta$ in the whole population, by adjusting for $Z$.",
    symbol=r"\hat\theta",
    points=2,
    work=r"""
    Give both arms the same mix of cases, that of the whole study:
    $\hat\theta = \sum_z \hat\theta(z) \hat P(Z = z) =
    <%- for effect, weight in zip(all_effects, all_weights) %> << effect >> \cdot << weight >>
    <%- if not loop.last %> +<% endif %><% endfor %>$.
    """,
)
def adjusted_effect(all_effects: Values, all_weights: Values) -> float:
    return causal.adjust(all_effects, all_weights)


@adjusted_effect.route
def from_adjusted_rates(study: causal.Stratified, all_weights: Values) -> float:
    return causal.adjust(study.treated_rates, all_weights) - causal.adjust(study.control_rates, all_weights)


@adjusted_effect.mistake("Weight each row by $P(Z = z)$: the rows are not equally large.", credit=0.25)
def unweighted(all_effects: Values) -> float:
    return descriptive.mean(all_effects)


@adjusted_effect.mistake("That is the association. It gives each arm its own mix of cases.")
def unadjusted(association: float) -> float:
    return association


@problem.step(
    Choice(["yes", "no"]),
    ask="Does pooling reverse the comparison that holds in every row (Simpson's paradox)?",
    work=r"""
    <% if paradox == "yes" %>Every $\hat\theta(z)$ has the opposite sign to $\hat\alpha$.
    The arm that is better
    in each row got more of the hard cases, which drags down its pooled rate.
    <% else %>That would need every $\hat\theta(z)$ to have the opposite sign to $\hat\alpha$,
    which is not so.
    Even without a reversal, $\hat\alpha$ need not equal $\hat\theta$.<% endif %>
    """,
)
def paradox(association: float, all_effects: Values) -> bool:
    return causal.is_reversal(association, all_effects)


@problem.step(
    Choice(["yes", "no"]),
    ask="""
    Would "<< about.arms[0] >>" give a higher success rate than "<< about.arms[1] >>", if each were used in
    every case?
    """,
    work=r"""
    This is a question about an intervention, so go by $\hat\theta = << adjusted_effect | fixed(3) >>$, not by
    $\hat\alpha$. A positive value favours $X = 1$, and a negative one $X = 0$.
    """,
)
def better(adjusted_effect: float) -> bool:
    return adjusted_effect > 1e-12  # An exact tie may leave float noise.
