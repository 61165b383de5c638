from typing import NamedTuple

from autograder import Given, Matrix, Number, Problem, Rng, Vector, require
from autograder.reference import linear, regression
from autograder.reference.linear import Floats, Rows


class Story(NamedTuple):
    setting: str
    x1: str
    x2: str
    y: str
    unit: str
    levels: tuple[int, int]


STORIES = {
    "bread": Story("A baker bakes", "oven temperature", "proofing time", "loaf height", "mm", (70, 95)),
    "reactor": Story("A chemist runs", "temperature", "pressure", "yield", "g", (30, 60)),
    "glue": Story("An engineer glues", "curing time", "clamping force", "bond strength", "N", (40, 80)),
    "cress": Story("A botanist grows", "light", "watering", "mean stem length", "mm", (30, 55)),
}

problem = Problem(
    "ols-matrix",
    title="Least squares with matrices",
    text=r"""
    << about.setting >> << y | length >> batches with different settings of << about.x1 >> and << about.x2 >>.
    Each setting is coded as a number of steps above or below the usual one.
    << table([["$x_1$: " ~ about.x1] + x1, ["$x_2$: " ~ about.x2] + x2,
        ["$y$: " ~ about.y ~ " (" ~ about.unit ~ ")"] + y]) >>
    Fit $Y = \beta_0 + \beta_1 X_1 + \beta_2 X_2 + \varepsilon$ by least squares. The design matrix
    $\mathbf X$ has a row $(1, x_1, x_2)$ for each batch.
    """,
)


@problem.draw
def batches(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    # Settings that sum to zero leave only a 2 × 2 block to invert.
    codes = [(-2, -1, 0, 1, 2), (-1, -1, 0, 1, 1), (-2, 0, 0, 1, 1), (-1, -1, 0, 0, 2), (-2, -1, 1, 1, 1)]
    x1, x2 = rng.choice(codes), rng.permutation(rng.choice(codes))
    require(0 < (x1 @ x2) ** 2 < 0.6 * (x1 @ x1) * (x2 @ x2))
    slopes = rng.choice([-1, 1], 2) * rng.uniform(2, 5, 2)
    y = rng.normal(rng.uniform(*STORIES[story].levels) + slopes[0] * x1 + slopes[1] * x2, 1.5)
    new = rng.choice([-2, -1, 1, 2], 2).tolist()
    require(tuple(new) not in zip(x1, x2, strict=True))
    return {"story": story, "x1": x1, "x2": x2, "y": y.round().astype(int), "x_new": new}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def design(x1: Floats, x2: Floats) -> Rows:
    return regression.design_matrix(linear.transpose([x1, x2]))


@problem.step(
    Matrix(exact=True),
    ask=r"Find $\mathbf X^\top \mathbf X$.",
    symbol=r"\mathbf X^\top \mathbf X",
    points=2,
    room=3,
    work=r"""
    Entry $(j, k)$ is the dot product of columns $j$ and $k$ of $\mathbf X$:
    $$\mathbf X = << design >>, \quad \mathbf X^\top \mathbf X = \begin{pmatrix} n & \sum x_1 & \sum x_2 \\
    \sum x_1 & \sum x_1^2 & \sum x_1 x_2 \\ \sum x_2 & \sum x_1 x_2 & \sum x_2^2 \end{pmatrix}.$$
    """,
)
def gram(design: Rows) -> Rows:
    return linear.gram(design)


@gram.mistake(r"The top left entry is $1^2 + \dots + 1^2 = n$, not 1.", credit=0.5)
def one_in_the_corner(gram: Rows) -> Rows:
    return ((1, *gram[0][1:]), *gram[1:])


@problem.step(
    Vector(exact=True),
    ask=r"Find $\mathbf X^\top \mathbf y$.",
    symbol=r"\mathbf X^\top \mathbf y",
    points=2,
    work=r"""
    Take the dot product of each column of $\mathbf X$ with $\mathbf y$:
    $$\begin{aligned} \textstyle\sum y &= << y | join(" + ") >> \\
    <% for x in (x1, x2) %> \textstyle\sum x_<< loop.index >> y &=
    <% for a, b in zip(x, y) %><% if not loop.first %> + <% endif %><< a >> \cdot << b >><% endfor %>
    <% if loop.first %> \\ <% endif %><% endfor %>\end{aligned}$$
    """,
)
def products(design: Rows, y: Floats) -> Floats:
    return regression.cross_products(design, y)


@problem.derive
def block_determinant(gram: Rows) -> float:
    return linear.determinant([row[1:] for row in gram[1:]])


@problem.step(
    Matrix(decimals=4),
    ask=r"Find $(\mathbf X^\top \mathbf X)^{-1}$.",
    symbol=r"(\mathbf X^\top \mathbf X)^{-1}",
    points=1.5,
    room=4,
    work=r"""
    <% if gram[0][1] == 0 and gram[0][2] == 0 %>
    Both predictors sum to zero, so the matrix splits into two blocks, and each is inverted alone. The first
    gives $1 / << gram[0][0] >>$. In the second, swap the diagonal entries, negate the other two, and divide
    by the determinant:
    $$<< [gram[1][1:], gram[2][1:]] >>^{-1} = \frac{1}{<< block_determinant >>}
    << [[gram[2][2], 0 - gram[1][2]], [0 - gram[1][2], gram[1][1]]] >>.$$
    <% else %>
    Row-reduce $(\mathbf X^\top \mathbf X \mid \mathbf I)$ until the left half is $\mathbf I$. The right half
    is then the inverse.
    <% endif %>
    """,
)
def inverse(gram: Rows) -> Rows:
    return linear.inverse(gram)


@inverse.mistake("A matrix is not inverted entry by entry, unless it is diagonal.")
def reciprocals(gram: Rows) -> list[list[float]]:
    return [[1 / entry if entry else 0 for entry in row] for row in gram]


@inverse.mistake(r"The off-diagonal entries of a $2 \times 2$ inverse change sign.", credit=0.5)
def keeps_signs(inverse: Rows) -> list[list[float]]:
    return [[entry if j == k else -entry for k, entry in enumerate(row)] for j, row in enumerate(inverse)]


@problem.step(
    Vector(decimals=2),
    ask=r"Find the estimates $(\hat\beta_0, \hat\beta_1, \hat\beta_2)$.",
    symbol=r"\hat{\boldsymbol\beta}",
    points=1.5,
    room=3,
    work=r"""
    The RSS is least where the normal equations
    $\mathbf X^\top \mathbf X \hat{\boldsymbol\beta} = \mathbf X^\top \mathbf y$ hold, so
    $$\hat{\boldsymbol\beta} = (\mathbf X^\top \mathbf X)^{-1} \mathbf X^\top \mathbf y
    = << inverse >> << products | column >>.$$
    """,
)
def coefficients(inverse: Rows, products: Floats) -> Floats:
    return linear.apply(inverse, products)


@coefficients.route
def by_elimination(gram: Rows, products: Floats) -> Floats:
    return linear.solve(gram, products)


@coefficients.mistake(r"Multiply by the inverse, not by $\mathbf X^\top \mathbf X$ itself.")
def no_inverse(gram: Rows, products: Floats) -> Floats:
    return linear.apply(gram, products)


@coefficients.mistake("Fitting each predictor alone works only when the columns are orthogonal.")
def one_at_a_time(gram: Rows, products: Floats) -> list[float]:
    return [product / gram[j][j] for j, product in enumerate(products)]


@problem.step(
    lambda about: Number(decimals=2, unit=about.unit),
    ask="Predict $y$ for a batch with $x_1 = << x_new[0] >>$ and $x_2 = << x_new[1] >>$.",
    symbol=r"\hat y",
    room=1,
    work=r"""
    Multiply the new row $(1, << x_new >>)$ by $\hat{\boldsymbol\beta}$:
    $$\hat y = << coefficients[0] >> + << coefficients[1] >> \cdot << x_new[0] >>
    + << coefficients[2] >> \cdot << x_new[1] >>.$$
    """,
)
def prediction(coefficients: Floats, x_new: Floats) -> float:
    return regression.predict_multiple(coefficients, x_new)


@prediction.mistake("The intercept is missing: the new row starts with a 1.")
def no_intercept(prediction: float, coefficients: Floats) -> float:
    return prediction - coefficients[0]
