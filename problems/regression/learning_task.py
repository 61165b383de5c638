from typing import NamedTuple

from autograder import Choice, Given, Number, Problem, Rng


class Setting(NamedTuple):
    """Its responses are an amount and a category; its aims are to predict and to infer."""

    records: str
    predictors: tuple[str, ...]
    responses: tuple[str, str]
    aims: tuple[str, str]


SETTINGS = {
    "bank": Setting(
        "A bank has files on {} past borrowers", ("income", "age", "debt", "savings", "years in work"),
        ("the amount repaid", "the outcome of the loan (1 = default, 0 = repaid)"),
        ("It wants an automatic answer for each new applicant.",
         "A regulator asks which of these are associated with it, and how strongly."),
    ),
    "hospital": Setting(
        "A hospital has records of {} patients", ("age", "weight", "pulse", "blood pressure", "temperature"),
        ("the length of stay in hours", "the destination on discharge (home, rehabilitation or care home)"),
        ("The staff want to anticipate it for each patient who arrives, by whatever method works best.",
         "The doctors want to know whether age still matters once the rest is allowed for."),
    ),
    "vineyard": Setting(
        "A winery has notes on {} vats", ("sugar", "acidity", "alcohol", "tannin", "days of fermentation"),
        ("the price per litre", "the use to which the vat was put (table wine, brandy or vinegar)"),
        ("It needs an early guess for each of this year's vats.",
         "It wants to understand the part that each measurement plays."),
    ),
    "phones": Setting(
        "A phone company has data on {} customers", ("age", "data use", "call time", "tenure", "complaints"),
        ("next year's spending", "the plan chosen next (plan 1, 2 or 3)"),
        ("It wants a forecast for every current customer, and needs no reasons.",
         "Its managers want to learn which factors go with it, and in which direction."),
    ),
    "weather": Setting(
        "An airport has logs of {} mornings",
        ("pressure", "humidity", "wind speed", "cloud cover", "dew point"),
        ("the visibility at noon in metres", "the weather at noon (clear, rain or fog)"),
        ("Each morning, the controllers need to know what to expect.",
         "A meteorologist is testing a theory of how it is related to pressure."),
    ),
    "school": Setting(
        "A college follows {} students", ("entry score", "attendance", "age", "study time", "travel time"),
        ("the final mark in percent", "the subject chosen (coded 1 to 6)"),
        ("It wants the most accurate guess for each member of the next intake.",
         "It wants a confidence interval for the coefficient of the entry score."),
    ),
    "factory": Setting(
        "A factory tests {} castings",
        ("mass", "pouring heat", "cooling time", "carbon content", "thickness"),
        ("the breaking load", "the type of flaw (none, crack or bubble)"),
        ("It hopes to skip the costly test, and work the result out for each new casting instead.",
         "Its engineers want to find out which of these have any bearing on it."),
    ),
    "ponds": Setting(
        "An ecologist surveys {} ponds", ("area", "depth", "altitude", "acidity", "distance to a road"),
        ("the mass of algae per litre", "the presence of newts (1 = present, 0 = absent)"),
        ("She wants to fill in a map for ponds that she could not sample.",
         "She wants to report how it varies with the size of a pond."),
    ),
    "homes": Setting(
        "An agency has details of {} house sales",
        ("floor area", "age", "rooms", "plot size", "ceiling height"),
        ("the sale price", "the type of buyer (family, landlord or developer)"),
        ("Its website is to show an instant guess for any house that is newly listed.",
         "An economist asks whether floor area is related to it, other things being equal."),
    ),
    "sport": Setting(
        "A club tracks {} runners", ("weekly distance", "age", "weight", "resting pulse", "sleep"),
        ("the marathon time", "the race result (finished or dropped out)"),
        ("An app is to tell each new user what to expect on race day.",
         "The coach wants evidence on whether training more goes with doing better."),
    ),
}  # fmt: skip
NATURES = {"regression": "a numerical response", "classification": "a categorical response"}
AIMS = {"prediction": "to guess well for new cases", "inference": "to understand the relationship"}
TASKS, GOALS = tuple(NATURES), tuple(AIMS)


class Study(NamedTuple):
    records: str
    predictors: tuple[str, ...]
    response: str
    aim: str
    task: str
    goal: str


problem = Problem(
    "learning-task",
    title="Regression or classification, prediction or inference",
    text=r"""
    <% for study in studies %>
    **Study << loop.index >>.** << study.records >>, and models << study.response >> in terms of
    << study.predictors | listed >>. << study.aim >>
    <% endfor %>
    """,
)


@problem.draw
def scenarios(rng: Rng) -> Given:
    return {
        "settings": rng.choice(list(SETTINGS), 3, replace=False),
        "tasks": rng.choice(TASKS, 3),
        "goals": rng.choice(GOALS, 3),
        "sizes": 10 * rng.integers(12, 90, 3),
        "widths": rng.integers(2, 6, 3),
    }


@problem.derive
def studies(
    settings: list[str], tasks: list[str], goals: list[str], sizes: list[int], widths: list[int]
) -> list[Study]:
    found = []
    for name, task, goal, n, p in zip(settings, tasks, goals, sizes, widths, strict=True):
        records, predictors, responses, aims = SETTINGS[name]
        response, aim = responses[TASKS.index(task)], aims[GOALS.index(goal)]
        found.append(Study(records.format(n), predictors[:p], response, aim, task, goal))
    return found


def options(study: Study) -> Choice:
    """The four pairs of a task and a goal, each explained for this study."""
    nature = "an amount" if study.task == "regression" else "a category, however it is coded"
    right = f"The response, {study.response}, is {nature}. The aim is {AIMS[study.goal]}."
    statements, why = {}, {}
    for task in TASKS:
        for goal in GOALS:
            name = f"{task}-{goal}"
            statements[name] = f"{task.capitalize()}, for {goal}"
            faults = [f"{task.capitalize()} is for {NATURES[task]}."] if task != study.task else []
            faults += [f"{goal.capitalize()} aims {AIMS[goal]}."] if goal != study.goal else []
            why[name] = " ".join(faults) or right
    return Choice(statements, why=why)


@problem.step(lambda studies: options(studies[0]), ask="What are the task and main aim of study 1?", room=0)
def first(studies: list[Study]) -> str:
    return f"{studies[0].task}-{studies[0].goal}"


@problem.step(lambda studies: options(studies[1]), ask="What are the task and main aim of study 2?", room=0)
def second(studies: list[Study]) -> str:
    return f"{studies[1].task}-{studies[1].goal}"


@problem.step(lambda studies: options(studies[2]), ask="What are the task and main aim of study 3?", room=0)
def third(studies: list[Study]) -> str:
    return f"{studies[2].task}-{studies[2].goal}"


@problem.step(
    Number(whole=True, positive=True),
    ask="How many predictors does study 1 have?",
    symbol="p",
    points=0.5,
    room=0,
    work="""
    The predictors are << studies[0].predictors | listed >>. The response is not one of them, and
    $n = << sizes[0] >>$ counts the observations.
    """,
)
def predictors(studies: list[Study]) -> int:
    return len(studies[0].predictors)


@predictors.mistake("The response is not a predictor.")
def counts_response(predictors: float) -> float:
    return predictors + 1


@predictors.mistake("That is $n$, the number of observations.")
def counts_rows(sizes: list[int]) -> int:
    return sizes[0]
