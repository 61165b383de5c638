"""The unit that a question names, in its usual spellings. No other unit is converted or ignored."""

import re
from functools import lru_cache

from autograder.answers.reading.text import normalize

_SPELLINGS = [
    "kg kgs kilo kilogram kilogramme",
    "g gram gramme",
    "mg milligram",
    "km kilometre kilometer",
    "m metre meter",
    "cm centimetre centimeter",
    "mm millimetre millimeter",
    "l L litre liter",
    "ml mL millilitre milliliter",
    "lb lbs pound",
    "in inch inches",
    "ft foot feet",
    "ms millisecond",
    "s sec second",
    "min minute",
    "h hr hrs hour",
    "yr yrs year",
    "% percent",
    "°C ℃ celsius",
    "$ USD dollar",
    "€ EUR euro",
    "£ GBP",
]


def without_unit(text: str, unit: str) -> str:
    return _pattern(unit, "$", "(?:^|(?<=^-))").sub("", text, count=1).strip()


def without_units(text: str, unit: str) -> str:
    """A list or a region without the unit of each entry or boundary."""
    text = _pattern(unit, r"(?=$| ?[<>=,;)\]}\n]| (?i:or|and) )", r"(?<![\w.])(?<![\d.] )").sub("", text)
    return re.sub("  +", " ", text).strip()


@lru_cache(maxsize=256)
def _pattern(unit: str, end: str, start: str) -> re.Pattern[str]:
    unit = normalize(unit)
    forms = {unit, unit.removesuffix("s") if len(unit) > 3 else unit, re.sub(r"\^\((\d)\)", r"^\1", unit)}
    forms |= {re.sub(r"\^(\d)", power, form) for form in forms for power in (r"^(\1)", r"^{\1}", r"\1")}
    forms |= {form for line in _SPELLINGS if forms & set(line.split()) for form in line.split()}
    forms |= {"°", "degree"} if unit.startswith(("°", "degree")) else set()
    # Letter case tells mg from Mg, but not kg from Kg.
    after = [
        f"(?i:{re.escape(form)}s?)" if len(form) > 2 or form in {"kg", "km", "cm"} else re.escape(form)
        for form in sorted(forms, key=len, reverse=True)
    ]
    before = "".join(f"|{start}{re.escape(sign)}" for sign in "$€£" if sign in forms)
    spelled = "|".join(after)
    return re.compile(rf"(?<=[\d.)}} ])(?:{spelled}|\((?:{spelled})\)){end}{before}")
