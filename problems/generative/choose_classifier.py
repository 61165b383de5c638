from math import comb
from typing import NamedTuple

from autograder import Choice, Given, Number, Problem, Rng, Selection
from autograder.reference import bayes, descriptive

METHODS = "logistic regression", "LDA", "QDA", "naive Bayes"


class Scenario(NamedTuple):
    facts: str
    best: str
    why: tuple[str, str, str, str]  # In the order of METHODS.


SCENARIOS = {
    "small": Scenario(
        "There are 15 cases in each of two classes, and four strongly correlated predictors. Within each "
        "class they look normal, with much the same covariance matrix.",
        "LDA",
        (
            "It has the right form of boundary, but makes no use of normality, so it varies more.",
            "Its assumptions hold, and pooling gives the steadiest estimates from few cases.",
            "A second covariance matrix adds variance and removes no bias.",
            "It ignores the strong correlations.",
        ),
    ),
    "separated": Scenario(
        "A straight line separates two small classes perfectly. The two predictors are highly correlated and "
        "look normal, with the same spread and correlation in both classes.",
        "LDA",
        (
            "With separated classes its likelihood has no maximum.",
            "Its assumptions hold, and its estimates exist however far apart the classes are.",
            "It spends scarce data on covariance matrices that do not differ.",
            "It ignores the high correlation.",
        ),
    ),
    "tilted": Scenario(
        "There are 2,000 cases in each of two classes, and two normal predictors. Their correlation is 0.8 "
        "in one class and −0.7 in the other.",
        "QDA",
        (
            "Its boundary is linear, but the best one is curved.",
            "Pooling averages away the difference in correlation.",
            "The covariance matrices differ, and there is plenty of data to estimate each.",
            "It sets both correlations to zero, and so loses what tells the classes apart.",
        ),
    ),
    "nested": Scenario(
        "Thousands of cases have three normal, strongly correlated predictors. The two classes have nearly "
        "the same mean, but one is far more widely spread.",
        "QDA",
        (
            "No linear boundary can enclose the tighter class.",
            "It relies on a difference in means, and there is almost none.",
            "Its boundary can be an ellipsoid around the tighter class.",
            "It sees the different spreads but not the correlations, which there is ample data to estimate.",
        ),
    ),
    "genes": Scenario(
        "There are 60 patients in two classes, and 2,000 gene measurements on each. Within a class, the "
        "measurements are only weakly related.",
        "naive Bayes",
        (
            "With more predictors than cases the classes are separable, so it has no fit.",
            "With more predictors than cases the pooled covariance matrix is singular.",
            "Every class's covariance matrix is singular.",
            "It estimates one predictor's distribution at a time, and independence is nearly true.",
        ),
    ),
    "words": Scenario(
        "There are 300 emails in two classes. Each of 5,000 predictors records whether a word is present.",
        "naive Bayes",
        (
            "It has far more coefficients than cases, so the likelihood has no unique maximum.",
            "The pooled covariance matrix has no inverse.",
            "It needs millions of covariances for each class.",
            "It needs only one smoothed proportion for each word and class.",
        ),
    ),
    "skewed": Scenario(
        "There are 5,000 loans in two classes. The six predictors are strongly related; some are binary and "
        "some very skewed. The log-odds look linear in them.",
        "logistic regression",
        (
            "It assumes linear log-odds, and nothing about how the predictors are distributed.",
            "Its boundary is linear too, but is estimated as if the predictors were normal.",
            "It assumes normal predictors, and adds curvature that is not needed.",
            "It counts the evidence of related predictors several times.",
        ),
    ),
    "designed": Scenario(
        "In a large trial the experimenter fixed two doses, nearly in proportion, at a few very uneven "
        "levels. The log-odds of a cure look linear in the doses, and accurate probabilities are wanted.",
        "logistic regression",
        (
            "It models the outcome given the doses, so how they were chosen does not matter.",
            "It treats the doses as normal within each class, which they are not.",
            "It also assumes normal doses, with more parameters.",
            "The doses are far from independent, so it counts their evidence twice.",
        ),
    ),
}

# Each claim has its truth and the reason.
CLAIMS = {
    "LDA models the distribution of $X$ within each class.": (True, "That is what makes it generative."),
    "Logistic regression is a generative classifier.": (False, r"It models only $P(Y \mid X)$."),
    "Naive Bayes is a discriminative classifier.": (
        False,
        r"It models $P(X \mid Y)$ and uses Bayes' theorem.",
    ),
    "LDA and logistic regression both have log-odds that are linear in $x$.": (
        True,
        "Only the fitting differs.",
    ),
    "LDA and logistic regression always give the same fitted boundary.": (
        False,
        "They have the same form, but maximize different likelihoods.",
    ),
    "QDA with diagonal covariance matrices is a naive Bayes classifier.": (
        True,
        "Normal predictors are independent exactly when their covariances are zero.",
    ),
    "Naive Bayes assumes that the predictors are independent in the whole population.": (
        False,
        "It assumes that only within each class.",
    ),
    "QDA's estimates tend to vary more from sample to sample than LDA's.": (True, "It has more parameters."),
    "QDA's test error is never above LDA's.": (False, "With few cases, its extra variance can cost more."),
    "A fitted QDA model can simulate new values of $X$.": (True, "It has a density for $X$ in each class."),
    "Logistic regression assumes normal predictors.": (False, "It assumes no distribution for them."),
    "Naive Bayes can classify well even if its independence assumption is false.": (
        True,
        "Its bias may be outweighed by its low variance.",
    ),
}
SETTINGS = {
    "wines": "A chemist sorts wines into {} regions",
    "tumours": "A pathologist sorts tumours into {} types",
    "vowels": "A phone sorts spoken vowels into {} kinds",
    "crops": "A satellite sorts fields into {} crops",
}
COUNT = Number(whole=True)

problem = Problem(
    "choose-classifier",
    title="Counting parameters and choosing a classifier",
    text=r"""
    << setting >>, using $p = << p >>$ numerical predictors. When you count a model's parameters, count only
    free ones: include the priors of a generative model, but remember that they add up to 1, and that a
    covariance matrix is symmetric.
    """,
)


@problem.draw
def study(rng: Rng) -> Given:
    return {
        "story": str(rng.choice(list(SETTINGS))),
        "classes": rng.integers(3, 7),
        "p": rng.integers(5, 31),
        "size": 5 * rng.integers(7, 17),
        "scenario": str(rng.choice(list(SCENARIOS))),
        "claims": rng.choice(len(CLAIMS), 4, replace=False),
    }


@problem.derive
def setting(story: str, classes: int) -> str:
    return SETTINGS[story].format(f"$K = {classes}$")


@problem.step(
    COUNT,
    ask="How many parameters does LDA have?",
    work=r"""
    It has $K - 1$ priors, $Kp$ means, and one covariance matrix with $p(p + 1)/2$ distinct entries:
    $<< classes - 1 >> + << classes >> \cdot << p >> + << p >> \cdot << p + 1 >> / 2$.
    """,
)
def lda(p: int, classes: int) -> int:
    return bayes.parameter_count("lda", p, classes)


@lda.mistake("A symmetric matrix has $p(p + 1)/2$ distinct entries, not $p^2$.", credit=0.5)
def whole_matrix(lda: float, p: int) -> float:
    return lda + comb(p, 2)


@lda.mistake("The priors add up to 1, so only $K - 1$ of them are free.", credit=0.5)
def every_prior(lda: float) -> float:
    return lda + 1


@problem.step(
    COUNT,
    ask="How many parameters does QDA have?",
    work=r"""
    It has a covariance matrix for every class, which is $K - 1$ more than LDA has:
    $<< lda >> + << classes - 1 >> \cdot << p >> \cdot << p + 1 >> / 2$. This grows like $Kp^2 / 2$, so
    doubling $p$ calls for up to four times as many estimates.
    """,
)
def qda(p: int, classes: int) -> int:
    return bayes.parameter_count("qda", p, classes)


@qda.route
def beyond_lda(lda: float, p: int, classes: int) -> float:
    return lda + (classes - 1) * comb(p + 1, 2)


@qda.mistake("Each symmetric matrix has $p(p + 1)/2$ distinct entries, not $p^2$.", credit=0.5)
def whole_matrices(qda: float, p: int, classes: int) -> float:
    return qda + classes * comb(p, 2)


@problem.step(
    COUNT,
    ask="How many parameters does Gaussian naive Bayes have, if each class has its own variances?",
    work=r"""
    Besides the priors, it has a mean and a variance for each class and predictor, and no covariances:
    $<< classes - 1 >> + 2 \cdot << classes >> \cdot << p >>$. This grows only linearly in $p$.
    """,
)
def naive(p: int, classes: int) -> int:
    return bayes.parameter_count("naive-bayes", p, classes)


@naive.mistake("The priors are parameters too.", credit=0.5)
def omits_priors(naive: float, classes: int) -> float:
    return naive - (classes - 1)


@problem.step(
    COUNT,
    ask="How many parameters does multinomial logistic regression have, with one class as the baseline?",
    work=r"""
    It is discriminative, so it has no model for $X$. Each class but the baseline has an intercept and $p$
    slopes: $<< classes - 1 >> \cdot (<< p >> + 1)$.
    """,
)
def logistic(p: int, classes: int) -> int:
    return bayes.parameter_count("logistic", p, classes)


@logistic.mistake("Each equation has an intercept too.", credit=0.5)
def omits_intercepts(p: int, classes: int) -> int:
    return (classes - 1) * p


@logistic.mistake("The baseline class needs no coefficients.", credit=0.5)
def counts_baseline(p: int, classes: int) -> int:
    return classes * (p + 1)


@problem.step(
    COUNT,
    ask="""
    More predictors are on offer. With << size >> training cases in each class, what is the largest $p$ at
    which LDA's pooled covariance matrix can be inverted?
    """,
    work=r"""
    Each class's deviations from its mean sum to zero, so the matrix has rank at most
    $n - K = << size * classes >> - << classes >>$. QDA's matrices are singular already at $p = << size >>$.
    """,
)
def most_predictors(size: int, classes: int) -> int:
    return descriptive.degrees_of_freedom(size * classes, classes)


@most_predictors.mistake(
    "A mean is estimated for each class, and each costs a degree of freedom.", credit=0.5
)
def one_mean(size: int, classes: int) -> int:
    return size * classes - 1


@most_predictors.mistake("That is QDA's limit. LDA pools the cases of all the classes.")
def one_class(size: int) -> int:
    return size - 1


@problem.derive
def facts(scenario: str) -> str:
    return SCENARIOS[scenario].facts


@problem.step(
    lambda scenario: Choice(METHODS, why=dict(zip(METHODS, SCENARIOS[scenario].why, strict=True))),
    ask="""
    Now take a different study. << facts >> Which method suits it best, if each is used with no penalty and no
    added terms?
    """,
    points=2,
    room=0,
    work="Prefer the simplest model whose assumptions are close to true, and which the data can support.",
)
def method(scenario: str) -> str:
    return SCENARIOS[scenario].best


@problem.derive
def offered(claims: list[int]) -> dict[str, str]:
    return {f"claim{i}": list(CLAIMS)[i] for i in claims}


@problem.step(
    lambda offered: Selection(offered, why={name: CLAIMS[claim][1] for name, claim in offered.items()}),
    ask="Which of these statements are true?",
    points=2,
    room=0,
    work=r"A generative classifier models $P(X \mid Y)$ and $P(Y)$, a discriminative one $P(Y \mid X)$.",
)
def true_claims(offered: dict[str, str]) -> list[str]:
    return [name for name, claim in offered.items() if CLAIMS[claim][0]]
