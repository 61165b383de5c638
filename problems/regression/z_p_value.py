from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Selection, require
from autograder.reference import distributions, inference
from autograder.reference.inference import Alternative


class Claim(NamedTuple):
    true: bool
    text: str
    why: str


STORIES = {
    "plain": "a response on one predictor",
    "commuters": "life satisfaction on commuting time, in a survey of 2,400 workers",
    "births": "birth weight on the mother's age, for 1,800 births",
    "shop": "the size of an order on the time spent browsing, for 5,000 online orders",
    "schools": "reading scores on class size, for 950 classes",
}
RELATIONS = {"two-sided": r"\ne", "greater": ">", "less": "<"}
TABLE_END = 3.8  # Beyond it, four decimals of the normal table say almost nothing.
CLAIMS = {
    "assumes": Claim(True, "It is computed by assuming that $H_0$ is true.", "The tail area is under $H_0$."),
    "extreme": Claim(
        True, "It is the chance, under $H_0$, of a statistic at least as extreme as the one observed.",
        "This is the definition. The alternative says which values count as extreme.",
    ),
    "smallest": Claim(
        True, r"It is the smallest level $\alpha$ at which these data would reject $H_0$.",
        r"The test rejects at every $\alpha \ge p$, and at no other.",
    ),
    "random": Claim(
        True, "Another sample from the same population would usually give another $p$-value.",
        "It is computed from the data, so it varies from sample to sample.",
    ),
    "tiny": Claim(
        True, "It can be very small even if the slope is too slight to matter.",
        "A large sample makes the standard error small, so that a slight slope has a large $|z|$.",
    ),
    "null": Claim(
        False, "It is the probability that $H_0$ is true.",
        "It is a probability about the data given $H_0$, not about $H_0$ given the data.",
    ),
    "complement": Claim(
        False, "One minus it is the probability that $H_1$ is true.",
        "The test gives no probability to either hypothesis.",
    ),
    "proof": Claim(
        False, r"If it exceeds $\alpha$, the slope has been shown to be zero.",
        "The data may just be too noisy to reveal the slope.",
    ),
    "cause": Claim(
        False, "If it is small enough, it shows that the predictor causes the response.",
        "A confounder can make an association as significant as a cause can.",
    ),
    "level": Claim(
        False, r"It would change if another level $\alpha$ were chosen.",
        r"It depends on $z$ and the alternative alone. $\alpha$ is what it is compared with.",
    ),
}  # fmt: skip

problem = Problem(
    "z-p-value",
    title="A p-value from a z statistic",
    text=r"""
    A study regresses << setting >>. It finds
    $z = \hat\beta_1 / \mathrm{SE}(\hat\beta_1) = << z >>$. The sample is large, so take this statistic to
    be standard normal under $H_0\colon \beta_1 = 0$. The alternative, chosen in advance, is
    $H_1\colon \beta_1 << relation >> 0$.
    <% if normal_table %>
    The table gives $\Phi(z) = P(Z \le z)$, with the second decimal of $z$ in the columns.
    << table(normal_table, header=["$z$", ".00", ".01", ".02", ".03", ".04", ".05", ".06", ".07", ".08",
        ".09"]) >>
    <% else %>
    Use software for the normal distribution.
    <% endif %>
    """,
    defaults={
        "story": "plain",
        "alternative": "two-sided",
        "alpha": 0.05,
        "claims": ["extreme", "null", "smallest", "proof"],
    },
)

AREA = Number(decimals=4, proportion=True, allow=["pnorm"])


@problem.draw
def statistic(rng: Rng) -> Given:
    alternative = str(rng.choice(list(RELATIONS), p=[0.5, 0.25, 0.25]))
    alpha = float(rng.choice([0.01, 0.05, 0.1]))
    critical = inference.z_critical(alpha if alternative == "two-sided" else 2 * alpha)
    size = critical + rng.choice([-1, 1], p=[0.45, 0.55]) * rng.uniform(0.05, 0.7)
    # Now and then the estimate points away from a one-sided alternative.
    positive = rng.random() < {"two-sided": 0.5, "greater": 0.85, "less": 0.15}[alternative]
    claims = rng.choice(list(CLAIMS), 4, replace=False).tolist()
    require(len({CLAIMS[name].true for name in claims}) == 2)
    story = rng.choice([name for name in STORIES if name != "plain"])
    z = round(size if positive else -size, 2)
    return {"story": story, "z": z, "alternative": alternative, "alpha": alpha, "claims": claims}


@problem.derive
def setting(story: str) -> str:
    return STORIES[story]


@problem.derive
def relation(alternative: Alternative) -> str:
    return RELATIONS[inference.known_alternative(alternative)]


@problem.derive
def normal_table(z: float) -> list[list[str]]:
    if abs(z) >= TABLE_END:
        return []
    first = round(100 * abs(z)) // 30 * 3
    return [
        [f"{row / 10:.1f}", *[f"{distributions.normal_cdf(row / 10 + k / 100):.4f}" for k in range(10)]]
        for row in range(first, first + 3)
    ]


@problem.step(
    AREA,
    ask="Find the area under the standard normal curve to the right of $<< z | abs >>$.",
    symbol="P(Z > |z|)",
    room=1,
    work=r"""
    $\Phi$ is the area to the left, so take $1 - \Phi(<< z | abs >>) = 1 - << (1 - tail) | fixed(4) >>$.
    """,
)
def tail(z: float) -> float:
    return distributions.normal_tail(abs(z))


@tail.route
def from_the_table(z: float) -> float:
    return distributions.normal_tail(round(abs(z), 2))


@tail.mistake("That is the area to the left. Subtract it from 1.", credit=0.5)
def left_area(tail: float) -> float:
    return 1 - tail


@problem.step(
    AREA,
    ask="Find the $p$-value.",
    symbol="p",
    points=2,
    room=1,
    work=r"""
    <% if alternative == "two-sided" %>
    A statistic far out on either side speaks for $H_1$, and the curve is symmetric:
    $p = 2 \, P(Z > |z|) = 2 \cdot << tail >>$.
    <% else %>
    Only << "large" if alternative == "greater" else "very negative" >> values speak for $H_1$, so
    $p = P(Z << relation >> << z >>)$.
    <% if (z > 0) == (alternative == "greater") %>That is a single tail, with the area found above.
    <% else %>The estimate points away from $H_1$, so that is most of the curve: $1 - << tail >>$.
    <% endif %>
    <% endif %>
    """,
)
def p_value(tail: float, z: float, alternative: Alternative) -> float:
    return inference.p_value_from_tail(tail, z, alternative)


@p_value.route
def by_software(z: float, alternative: Alternative) -> float:
    return inference.z_p_value(z, alternative)


@p_value.mistake("That is one tail. The alternative is two-sided, so double it.", credit=0.5)
def one_tail(tail: float, alternative: Alternative) -> float | None:
    return tail if alternative == "two-sided" else None


@p_value.mistake("The alternative is one-sided, so the area is not doubled.", credit=0.5)
def two_tails(tail: float, alternative: Alternative) -> float | None:
    return None if alternative == "two-sided" else 2 * tail


@p_value.mistake("That is the area on the wrong side of $z$. Take the side that $H_1$ points to.")
def wrong_side(p_value: float, alternative: Alternative) -> float | None:
    return None if alternative == "two-sided" else 1 - p_value


@p_value.figure
def shaded(z: float, alternative: Alternative) -> Plot:
    def density(value: float) -> float:
        return distributions.normal_density(value, 0, 1)

    reach = max(4, abs(z) + 0.5)
    alt = "The standard normal density, shaded where a statistic would be at least as extreme as this one."
    plot = Plot(alt, "$z$", x_range=(-reach, reach), y_axis=False, size=(190, 100)).curve(density)
    if alternative != "less":
        plot.shade(z if alternative == "greater" else abs(z), reach, under=density, grey=0.6)
    if alternative != "greater":
        plot.shade(-reach, z if alternative == "less" else -abs(z), under=density, grey=0.6)
    return plot.vline(z, dash="dotted", label="observed $z$")


@problem.step(
    Choice(["reject", "do not reject"]),
    ask=r"What do you decide about $H_0$ at the level $\alpha = << alpha >>$?",
    room=0,
    work=r"""
    Reject when $p \le \alpha$. Here
    $<< p_value | fixed(4) >> << "\\le" if decision == "reject" else ">" >> << alpha >>$.
    """,
)
def decision(p_value: float, alpha: float) -> str:
    return "reject" if inference.rejects(p_value, alpha) else "do not reject"


def statements(claims: list[str]) -> Selection:
    return Selection(
        {name: CLAIMS[name].text for name in claims}, why={name: CLAIMS[name].why for name in claims}
    )


@problem.step(statements, ask="Which of these statements about a $p$-value are true?", room=0)
def meaning(claims: list[str]) -> list[str]:
    return [name for name in claims if CLAIMS[name].true]
