from typing import NamedTuple

from autograder import Choice, Given, Graph, Problem, Rng


class Story(NamedTuple):
    people: str
    exposure: str
    outcome: str
    confounder: str
    mediator: str
    other_cause: str


STORIES = {
    "coffee": Story(
        "office workers",
        "evening coffee drinking",
        "insomnia",
        "Workload: busy people drink more coffee, and their worries keep them awake.",
        "Caffeine in the blood at bedtime: coffee raises it, and it delays sleep.",
        "Street noise: it disturbs sleep, and is unrelated to coffee drinking.",
    ),
    "shoes": Story(
        "amateur runners",
        "running in thin-soled shoes",
        "calf injury",
        "Competitiveness: keen racers favour such shoes, and push through pain in any shoe.",
        "Landing on the forefoot: the shoes bring it about, and it strains the calf.",
        "Inborn tendon stiffness: it leads to injuries, and is unrelated to the choice of shoe.",
    ),
    "screens": Story(
        "students",
        "reading on a screen",
        "eye strain",
        "Subject studied: some subjects favour e-books, and also involve tiring microscope work.",
        "Blink rate: screens lower it, and that dries the eyes.",
        "A pollen allergy: it irritates the eyes, and is unrelated to how one reads.",
    ),
    "cycling": Story(
        "commuters",
        "cycling to work",
        "weight loss",
        "Concern for health: it makes people take up cycling, and also makes them diet.",
        "Energy burnt each day: cycling raises it, and that lowers weight.",
        "An overactive thyroid: it lowers weight, and is unrelated to how one commutes.",
    ),
    "app": Story(
        "bank customers",
        "using a budgeting app",
        "early loan repayment",
        "Income: higher earners adopt the app more often, and can repay sooner anyway.",
        "Impulse spending: the app curbs it, which frees money for repayments.",
        "An unexpected inheritance: it speeds repayment, and is unrelated to using the app.",
    ),
    "swimming": Story(
        "teenagers",
        "weekly swimming",
        "ear infection",
        "Climate: in humid regions more people swim, and ear infections thrive regardless.",
        "Water trapped in the ear: swimming leaves it there, and bacteria grow in it.",
        "An inherited immune weakness: it invites infections, and is unrelated to swimming.",
    ),
}

# For each design, two ways of telling it, and what marks it out.
DESIGNS = {
    "randomized experiment": (
        "They enrol {n} {people}, let a computer's coin toss assign each to {exposure} or to none, "
        "and record "
        "{outcome} over the next year. Everyone complies.",
        "They draw lots to pick half of {n} {people} for {exposure}, while the rest go without. Everyone "
        "complies, and a year later the groups are compared for {outcome}.",
        "Chance, not the participants, decides who is exposed.",
    ),
    "cohort study": (
        "They ask {n} {people} about {exposure}, and then record new cases of {outcome} over the next year.",
        "They draw {n} {people} at random from a register, note who has chosen {exposure}, "
        "and follow them all "
        "for a year to record {outcome}.",
        "People choose their own exposure, and are then followed forward in time.",
    ),
    "case-control study": (
        "They find {n} {people} with a record of {outcome} and as many without, "
        "and ask about past {exposure}.",
        "They pick {n} {people} at random from those with a record of {outcome}, and as many from those "
        "without. Then they look up each one's history of {exposure}.",
        "People are selected by their outcome, and their earlier exposure is looked up.",
    ),
    "cross-sectional survey": (
        "On a single day, they ask {n} {people} about both current {exposure} and current {outcome}.",
        "They send one questionnaire to a random sample of {n} {people}, which asks about {exposure} and "
        "{outcome} at present.",
        "Exposure and outcome are recorded at one time, in people selected by neither.",
    ),
}

# For each of Bradford Hill's guidelines, a finding that illustrates it, and what it asks for.
GUIDELINES = {
    "strength": (
        "The odds of {outcome} are eight times as high with {exposure} as without.",
        "a large association, which only a powerful confounder could explain away.",
    ),
    "consistency": (
        "Teams in six countries, with different methods, all find that {exposure} goes with {outcome}.",
        "the same result in different places, populations and designs.",
    ),
    "specificity": (
        "Of forty outcomes examined, only {outcome} goes with {exposure}.",
        "a link to one particular outcome, rather than to many.",
    ),
    "temporality": (
        "Dated records show that {exposure} began before the first sign of {outcome}.",
        "the cause coming before the effect.",
    ),
    "dose-response": (
        "The rate of {outcome} climbs steadily with the amount of {exposure}.",
        "more of the outcome with more of the exposure.",
    ),
    "plausibility": (
        "Specialists can describe a credible mechanism that leads from {exposure} to {outcome}.",
        "a believable way for the cause to act.",
    ),
    "experiment": (
        "After a campaign deliberately put an end to {exposure} in one town, {outcome} became rarer there.",
        "a change in the outcome when someone intervenes on the exposure.",
    ),
    "analogy": (
        "A different habit, much like {exposure}, is already accepted as a cause of {outcome}.",
        "a similar cause that is known to have a similar effect.",
    ),
}

CONCLUSIONS = {
    "causal": "It is evidence of a causal effect, with no assumption needed about confounders.",
    "conditional": "The known confounders are dealt with, but a causal reading must assume there are no "
    "others.",
    "association": "It shows an association, which even the known confounders might explain.",
    "size": "With so small a $p$-value, it is causal however the exposure came about.",
}

ROLES = {
    "confounder": "must be adjusted for to remove confounding",
    "mediator": "must not be adjusted for, because that would hide part of the total effect",
    "other_cause": "neither confounds the effect nor carries any of it",
}

# What an unrecorded trait does to the chance of the exposure, and to that of the outcome.
TRAITS = (
    ("raises", "raises"),
    ("lowers", "lowers"),
    ("raises", "lowers"),
    ("lowers", "raises"),
    ("does not affect", "raises"),
    ("raises", "does not affect"),
)

problem = Problem(
    "study-design",
    title="What can a study say about cause?",
    text="""
    Researchers want to know whether << about.exposure >> leads to << about.outcome >>. << account >>

    They find << about.outcome >> to be positively associated with << about.exposure >> ($p < 0.001$), in an
    analysis that << "adjusts for every confounder they know of" if adjusted else "adjusts for nothing" >>.
    """,
)


@problem.draw
def study(rng: Rng) -> Given:
    plan = str(rng.choice(list(DESIGNS)))
    return {
        "story": str(rng.choice(list(STORIES))),
        "plan": plan,
        "telling": rng.choice(["first", "second"]),
        "size": 200 * rng.integers(3, 11),
        "adjusted": plan != "randomized experiment" and rng.random() < 0.5,
        "role": str(rng.choice(list(ROLES))),
        "trait": TRAITS[rng.integers(len(TRAITS))],
        "findings": rng.choice(list(GUIDELINES), 2, replace=False),
    }


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def account(plan: str, telling: str, size: int, about: Story) -> str:
    return DESIGNS[plan][telling == "second"].format(n=size, **about._asdict())


@problem.derive
def wording(role: str, findings: list[str], about: Story) -> list[str]:
    return [ROLES[role], *(GUIDELINES[name][0].format(**about._asdict()) for name in findings)]


@problem.step(
    Choice(list(DESIGNS), why={name: told[2] for name, told in DESIGNS.items()}),
    ask="What is the design of this study?",
    work="Ask who decided on the exposure, and how the participants were selected.",
    room=0,
)
def design(plan: str) -> str:
    return plan


@problem.step(
    Choice(
        CONCLUSIONS,
        why={
            "causal": "This needs random assignment, which makes exposure independent of the potential "
            "outcomes.",
            "conditional": "This fits an observational study that adjusts: "
            "the data cannot rule out other confounders.",
            "association": "This fits an observational study that does not adjust.",
            "size": "A small $p$-value speaks against chance, not against confounding.",
        },
    ),
    ask="Which statement best describes the result of this study?",
    work="Only random *assignment* balances unmeasured variables. Random *sampling* does not.",
    room=0,
)
def conclusion(design: str, adjusted: bool) -> str:
    if design == "randomized experiment":
        return "causal"
    return "conditional" if adjusted else "association"


@problem.step(
    lambda about: Choice(
        {name: getattr(about, name) for name in ROLES},
        why={
            "confounder": "A common cause of exposure and outcome is a confounder: adjust for it.",
            "mediator": "A step on the way from exposure to outcome is a mediator: "
            "it carries part of the effect.",
            "other_cause": "A cause of the outcome alone adds noise, but no bias.",
        },
    ),
    ask="Where << about.people >> choose for themselves, which of these variables << wording[0] >>?",
    work="In the graph, $X$ is the exposure, $Y$ the outcome, $C$ a confounder, "
    "$M$ a mediator and $O$ another cause.",
    room=0,
)
def variable(role: str) -> str:
    return role


@variable.figure
def roles() -> Graph:
    alt = "Arrows lead from C to X and Y, from X through M to Y, and from O to Y."
    return Graph(alt, "CXMYO", ["CX", "CY", "XM", "MY", "OY"], levels=["XMY", "CO"], size=(140, 75))


@problem.step(
    Choice(["too high", "too low", "unbiased"]),
    ask="""
    In another, observational study, the only possible confounder is a trait that nobody recorded. It
    << trait[0] >> the chance of << about.exposure >>. Among people with the same exposure, it << trait[1] >>
    the chance of << about.outcome >>. As an estimate of the causal risk difference (exposed minus unexposed),
    is the association too high, too low or unbiased?
    """,
    work="""
    <% if bias == "unbiased" %>
    A confounder must affect both the exposure and the outcome. This trait affects only one of them.
    <% else %>
    The trait is << "commoner" if trait[0] == "raises" else "rarer" >> among the exposed, and it << trait[1] >>
    the risk. So the exposed would have the << "higher" if bias == "too high" else "lower" >> risk even if the
    exposure did nothing. A larger sample would not remove this bias.
    <% endif %>
    """,
    room=0,
)
def bias(trait: list[str]) -> str:
    if "does not affect" in trait:
        return "unbiased"
    return "too high" if trait[0] == trait[1] else "too low"


@problem.derive
def meanings(findings: list[str]) -> list[str]:
    return [GUIDELINES[name][1] for name in findings]


@problem.step(
    Choice(list(GUIDELINES)),
    ask='Which Bradford Hill guideline does this later finding illustrate? "<< wording[1] >>"',
    work="The finding shows << meanings[0] >>",
    room=0,
)
def first_guideline(findings: list[str]) -> str:
    return findings[0]


@problem.step(
    Choice(list(GUIDELINES)),
    ask='Which Bradford Hill guideline does this further finding illustrate? "<< wording[2] >>"',
    work="""
    The finding shows << meanings[1] >> The guidelines strengthen a case for causation, but even all of them
    together do not prove it.
    """,
    room=0,
)
def second_guideline(findings: list[str]) -> str:
    return findings[1]
