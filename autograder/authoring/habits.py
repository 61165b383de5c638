"""What someone who is used to R or LaTeX types in a cell, and what to write instead."""

import pkgutil
import re
import sys
from importlib import import_module

import autograder.reference

POWER = "In Python, ^ is not a power. Write ** instead, as in sigma**2."
ASSIGNMENT = "Python assigns with =, as in x = 3."
RAW_STRING = r'Write LaTeX in a raw string, as in r"\beta".'
PRODUCT = "Write * for each product, as in 2 * n * (n - 1)."

_NAMES = {
    "TRUE T true": "True",
    "FALSE F false": "False",
    "NULL": "None",
    "NA NaN": "np.nan",
    "c": "np.array([1, 2, 3])",
    "length nrow": "len(x)",
    "ncol dim": "x.shape",
    "seq": "np.arange(1, 10, 2), which leaves out the upper end",
    "rep": "np.repeat(x, 3) or np.tile(x, 3)",
    "matrix rbind": "np.array([[1, 2], [3, 4]])",
    "cbind": "np.column_stack([x, y])",
    "solve": "np.linalg.solve(a, b) or np.linalg.inv(a)",
    "sd": "np.std(x, ddof=1)",
    "var": "np.var(x, ddof=1)",
    "cor": "np.corrcoef(x, y)[0, 1]",
    "choose": "math.comb(n, k), after `import math`",
    "ifelse": "np.where(condition, a, b), or for one value `a if condition else b`",
    "paste paste0 sprintf": 'f"{n} bags"',
    "fmt": "<< x | fixed(2) >> in a text, or round(x, 2) in a cell",
    "sapply lapply": "[f(x) for x in xs]",
    "function": "`def f(x):`, with its body indented below",
    "lm": "stats.linregress(x, y), after `from scipy import stats`",
    "library": "an import, such as `from scipy import stats`",
    "data.frame": 'pd.DataFrame({"x": x, "y": y})',
    "read.csv": 'pd.read_csv(HERE / "data.csv")',
    "set.seed": "nothing, since rng is seeded for each student",
    "sample": "rng.choice(x, size=3, replace=False)",
    "randint": "rng.integers(4, 10), which leaves out the upper end",
    "rnorm": "rng.normal(mean, sd, size=n)",
    "runif": "rng.uniform(low, high, size=n)",
    "rbinom": "rng.binomial(trials, p, size=n)",
    "rpois": "rng.poisson(rate, size=n)",
    "rexp": "rng.exponential(1 / rate, size=n)",
}
_DISTRIBUTIONS = {"norm": "norm", "t": "t", "chisq": "chi2", "f": "f", "binom": "binom", "pois": "poisson"}
_ALIASES = {"plt": "import matplotlib.pyplot as plt", "stats": "from scipy import stats"}
_LIBRARIES = "numpy", "pandas", "scipy", "networkx"

# The first pattern that is found in a line names its fix. Strings and comments are blanked first.
_SYNTAX = {
    r"[“”‘’]": "Write straight quotes: \" or '.",
    r"[^\x00-\x7f](?<!\w)|[²³]": "Write operators as the keyboard has them: + - * / ** <= >= !=.",
    r"\bfunction\s*\(": f"Write {_NAMES['function']}.",
    r"^\s*[\w.]+\s*<<?-|->\s*\w+\s*$": ASSIGNMENT,
    r"\w\$\w": 'Take a column with d["name"].',
    r"%>%|\|>": "Chain methods with a dot, as in d.dropna().mean().",
    r"%(\*|/|in|)%": "Write @ for %*%, % for %%, // for %/% and `in` for %in%.",
    r"&&|\|\||(?<![\w)])!(?!=)": "Write `and`, `or` and `not`.",
    r"[\w)]!(?!=)": "Write math.factorial(n), after `import math`.",
    r"\w::\w": "Write an import, such as `from scipy import stats`.",
    r"^\s*(for|while|if)\s*\(.*\)[^:]*$|^\s*}": (
        "End the line with a colon and indent the block, as in `for i in range(3):` or `if n > 2:`."
    ),
    r"=\s*if\b": "Write `a if condition else b`.",
    r"\[\s*,": "Write a colon for all rows: a[:, 0] in an array, and d.iloc[:, 0] in a DataFrame.",
    r"^[^\[{]*\b\d+:[\w(]": "For 1:10, write np.arange(1, 11).",
    r"\w\s*~": f"Python has no model formulas. For a line, write {_NAMES['lm']}.",
    r"\b(lambda|class|in|is|from|yield|pass|def|global|return)\s*=(?!=)": (
        "That name is a word of Python's own. Choose another, such as lam for lambda."
    ),
    r"[(,]\s*\w+\.\w+\s*=(?!=)": "An argument's name has no dot. To skip missing values, write np.nanmean(x).",
    r"\\[a-z]": "A cell holds Python, not LaTeX. Write such as np.sqrt(n) / 2.",
    r"\d\s*%\s*($|[,)])": "Write a percentage as a share, such as 0.05.",
    r"(?<![\w.])(\d+L|0\d+)\b": "Write a whole number as plain digits, such as 5.",
    r"(?<![\w.])\d+(?!e-?\d)[a-zA-Z]": PRODUCT,
    r"<<.*>>|^\s*\w+ \w+ \w+ \w+": "Prose goes outside the cell. End the cell with a line of ``` above it.",
}
_NOT_CODE = re.compile(r"""(["']).*?\1|#.*""")


def syntax_fix(line: str) -> str:
    code = _NOT_CODE.sub('""', line)
    return next((fix for pattern, fix in _SYNTAX.items() if re.search(pattern, code)), "")


def in_python(name: str) -> str:
    """What to write for one of R's names. Empty for any other."""
    for names, written in _NAMES.items():
        for known in names.split():
            if name in (known, known.partition(".")[0]):  # Python takes read.csv for a method of `read`.
                return f"For {known}, write {written}."
    if name.startswith(tuple("pqd")) and (family := _DISTRIBUTIONS.get(name[1:])):
        method = {"p": "cdf", "q": "ppf", "d": "pmf" if family in ("binom", "poisson") else "pdf"}[name[0]]
        return f"For {name}, write stats.{family}.{method}, after `from scipy import stats`."
    return ""


def where_to_find(name: str) -> str:
    """The fix for a name that R or a library has. Empty for any other."""
    if fix := in_python(name):
        return fix
    if name in (module.name for module in pkgutil.iter_modules(autograder.reference.__path__)):
        written = f"from autograder.reference import {name}"
    elif name in _ALIASES:
        written = _ALIASES[name]
    elif name in _LIBRARIES or name in sys.stdlib_module_names:
        written = f"import {name}"
    elif name in dir(import_module("numpy")):
        written = f"np.{name}"
    elif name in dir(import_module("scipy.stats")):
        written = f"from scipy.stats import {name}"
    else:
        return ""
    return f"Define it in a cell above, or write `{written}`."
