from typing import NamedTuple

from autograder import Choice, Given, Number, Problem, Rng, Vector
from autograder.reference import causal, descriptive

Column = list[int]


class Story(NamedTuple):
    unit: str
    treatment: str
    outcome: str


STORIES = {
    "migraine": Story("patient", "takes a new migraine tablet", "is free of pain after two hours"),
    "training": Story("job seeker", "joins a training scheme", "finds work within six months"),
    "coupon": Story("customer", "is sent a discount code", "renews the subscription"),
    "tutor": Story("learner", "takes an intensive course", "passes the driving test"),
    "pruning": Story("tree", "is pruned hard in winter", "bears fruit the next summer"),
}

problem = Problem(
    "counterfactual-table",
    title="Association and causal effect",
    text=r"""
    Let $X = 1$ if a << about.unit >> << about.treatment >>, and $Y = 1$ if the << about.unit >>
    << about.outcome >>; otherwise each is 0. The potential outcomes $C_0$ and $C_1$ are the values that $Y$
    would take with $X = 0$ and with $X = 1$. No real study sees both, but imagine that we know them for a
    whole population of << x | length >>.
    << table(
        [["$X$"] + x, ["$C_0$"] + c0, ["$C_1$"] + c1], header=[about.unit] + range(1, x | length + 1) | list
    ) >>
    """,
    defaults={"story": "migraine"},
)


def _is_instructive(x: Column, c0: Column, c1: Column, misleads: bool) -> bool:
    """Whether α, θ and θ(1) differ from each other and from 0, and α has the sign that is wanted."""
    alpha = causal.association(x, causal.observed_outcomes(x, c0, c1))
    theta = causal.causal_effect(c0, c1)
    if (alpha * theta < 0) != misleads:
        return False
    values = [0, alpha, theta, causal.conditional_effects(x, c0, c1)[1]]
    return len({round(value, 9) for value in values}) == len(values)


@problem.draw
def population(rng: Rng) -> Given:
    size, misleads = int(rng.choice([10, 12])), rng.random() < 0.5
    treated = size // 2 + rng.choice([-2, -1, 1, 2])
    x = rng.permutation([1] * treated + [0] * (size - treated)).tolist()
    while True:
        effect, selection = rng.uniform(-0.3, 0.3), rng.uniform(-0.35, 0.35)
        chances = [[0.5 + side * effect + (2 * arm - 1) * selection for arm in x] for side in (-1, 1)]
        c0, c1 = (rng.random((2, size)) < chances).astype(int).tolist()
        if _is_instructive(x, c0, c1, misleads):
            return {"story": str(rng.choice(list(STORIES))), "x": x, "c0": c0, "c1": c1}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def total(x: Column, c0: Column, c1: Column) -> dict[str, list[int]]:
    """The size of the untreated and the treated group, and each one's sum of C₀ and of C₁."""
    columns = {"n": [1] * len(x), "c0": c0, "c1": c1}
    return {name: list(map(sum, descriptive.by_class(column, x))) for name, column in columns.items()}


@problem.step(
    Vector(exact=True, proportion=True),
    ask="List the outcomes $Y$ that a real study would observe, in the order of the table.",
    symbol="Y",
    room=0,
    work="A study sees $Y = C_X$: read the row $C_1$ where $X = 1$, and the row $C_0$ where $X = 0$.",
)
def observed(x: Column, c0: Column, c1: Column) -> tuple[float, ...]:
    return causal.observed_outcomes(x, c0, c1)


@observed.mistake("Those are the counterfactuals, which are never seen. Where $X = 1$, we see $C_1$.")
def unseen(x: Column, c0: Column, c1: Column) -> tuple[float, ...]:
    return causal.observed_outcomes(x, c1, c0)


@problem.step(
    Number(decimals=3),
    ask=r"Find the association $\alpha = E(Y \mid X = 1) - E(Y \mid X = 0)$.",
    symbol=r"\alpha",
    work=r"""
    Compare the mean observed outcomes of two different groups, the treated and the untreated:
    $\alpha = << total.c1[1] >> / << total.n[1] >> - << total.c0[0] >> / << total.n[0] >>$.
    """,
)
def association(x: Column, observed: tuple[float, ...]) -> float:
    return causal.association(x, observed)


@association.mistake("Divide each group's count by the size of that group, not by the whole population.")
def joint_shares(x: Column, observed: tuple[float, ...], association: float) -> float | None:
    control, treated = descriptive.by_class(observed, x)
    wrong = (sum(treated) - sum(control)) / len(x)
    return None if descriptive.tied(wrong, association) else wrong


@problem.step(
    Number(decimals=3),
    ask=r"Find the average causal effect $\theta$, which is the causal risk difference.",
    symbol=r"\theta",
    points=2,
    work=r"""
    Compare the whole population with itself, treated and untreated. The row $X$ plays no part:
    $\theta = E(C_1) - E(C_0) = << c1 | sum >> / << x | length >> - << c0 | sum >> / << x | length >>$.
    """,
)
def effect(c0: Column, c1: Column) -> float:
    return causal.causal_effect(c0, c1)


@effect.mistake("That is the association. The causal effect uses both potential outcomes of everyone.")
def takes_association(association: float) -> float:
    return association


@effect.mistake("That is the effect among the treated. Average over the whole population.", credit=0.25)
def treated_only(x: Column, c0: Column, c1: Column) -> float:
    return causal.conditional_effects(x, c0, c1)[1]


@problem.step(
    Number(decimals=3),
    ask=r"Find the average causal effect among the treated, $E(C_1 - C_0 \mid X = 1)$.",
    work=r"""
    Keep only the columns with $X = 1$, and compare their two potential outcomes:
    $<< total.c1[1] >> / << total.n[1] >> - << total.c0[1] >> / << total.n[1] >>$.
    """,
)
def effect_on_treated(x: Column, c0: Column, c1: Column) -> float:
    return causal.conditional_effects(x, c0, c1)[1]


@effect_on_treated.mistake("That is the effect in the whole population. Keep only the columns with $X = 1$.")
def everyone(effect: float) -> float:
    return effect


@problem.step(
    Number(decimals=3),
    ask=r"""
    The selection bias is the gap that there would be between the two groups even if neither were treated.
    Find it, as $X = 1$ minus $X = 0$.
    """,
    work=r"""
    Use the row $C_0$ for both groups: $E(C_0 \mid X = 1) - E(C_0 \mid X = 0) =
    << total.c0[1] >> / << total.n[1] >> - << total.c0[0] >> / << total.n[0] >>$.
    The association is the effect
    among the treated plus this bias. Assigning $X$ at random would make the bias 0 on average.
    """,
)
def selection_bias(x: Column, c0: Column) -> float:
    return causal.association(x, c0)


@selection_bias.route
def by_subtraction(association: float, effect_on_treated: float) -> float:
    return association - effect_on_treated


@selection_bias.mistake("Subtract the effect among the treated from the association, not the average effect.")
def less_average_effect(association: float, effect: float) -> float:
    return association - effect


@problem.step(
    Choice(["yes", "no"]),
    ask="""
    An analyst sees only $X$ and $Y$, and judges by comparing the two groups whether the treatment raises or
    lowers the chance of $Y = 1$ in this population. Does the analyst get the direction right?
    """,
    work=r"""
    The analyst sees $\alpha = << association | fixed(3) >>$,
    and the truth is $\theta = << effect | fixed(3) >>$.
    <% if direction == "yes" %>The signs agree, though nothing in the observed data guarantees it.
    <% else %>The signs differ, because the two groups are not comparable.<% endif %>
    """,
)
def direction(association: float, effect: float) -> bool:
    return (association > 0, association < 0) == (effect > 0, effect < 0)
