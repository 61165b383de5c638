"""Texts and numbers on which an importer goes wrong without saying so."""

from autograder import Choice, Formula, Number, Plot, Problem, Selection, Set, Vector, Written

problem = Problem(
    "awkward",
    title="Fish & <chips>",
    text=r"""
    Neither {1:NUMERICAL:=7:0} nor {#1} is a gap, and ]]> ends nothing. Let $x < 1$, $X \indep Y$ and
    $f = \left\{ 1 \right.$ on $\text{50\% of days}$.

    | a | b |
    |--:|:-:|
    | 1 | << x >> |
    """,
)

STATEMENTS = {
    "braces": r"$\frac{a}{b} \in \{1\}$",
    "hash": "case #3 ~ case #4",
    "tags": "a <b and c> d &amp; &#38;lt; &",
    "equals": "=5",
    "percent": '%50% of "a/b" \\\\',
}


@problem.draw
def numbers(rng):
    return {"x": int(rng.integers(3, 1000))}


@problem.data
def sample(x):
    return {"größe": [x, x + 1]}


@problem.figure
def picture(x):
    return Plot('A "rising" <line>.\b', "x", "y", x_range=(0, 1)).curve(lambda t: x * t)


@problem.step(Number(decimals=2), ask="Negate it.", points=0.5, work="Flip the sign of << x >>.")
def negated(x):
    return -x - 0.345


@negated.mistake(r"Mind the sign: $\{-\}$ ~ #1 <b>", credit=1 / 3)
def kept_sign(x):
    return x + 0.345


@problem.step(Number(sigfigs=3), ask="A tiny number.")
def tiny():
    return 3.2e-05


@problem.step(Number(sigfigs=3), ask="A huge number.")
def huge():
    return 4.567e30


@problem.step(Number(exact=True), ask="A third.")
def third():
    return 1 / 3


@problem.step(Number(exact=True), ask="Three tenths.")
def tenths():
    return 0.1 + 0.2


@problem.step(Number(decimals=1), ask="Either of two ways.")
def either():
    return 1.0


@either.route
def other_way():
    return 5.0


@problem.step(Choice(STATEMENTS, why={"equals": "Not } this ~ one #."}), ask="Pick one.")
def picked():
    return "hash"


@problem.step(Selection(STATEMENTS), ask="Pick some.")
def some():
    return ["braces", "tags"]


@problem.step(Set(["A", "B", "C"]), ask="Which are left?")
def left():
    return []


@problem.step(Vector(decimals=1), ask="Three numbers.")
def three(x):
    return [x, 2, 0]


@three.mistake("The first is doubled.", credit=0.75)
def doubled(x):
    return [2 * x, 2, 0]


@problem.step(Vector(decimals=2, up_to_scale=True), ask="Any multiple.")
def direction():
    return [0.6, 0.8]


@problem.step(Formula(["t"]), ask="A curve.")
def curve(x):
    return f"exp(-{x}*t)"


@problem.step(Written(), ask="Explain.", points=2)
def explained():
    return "Because."
