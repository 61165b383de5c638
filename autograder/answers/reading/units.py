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
    "day",
    "wk week",
    "month",
    "yr yrs year",
    "dm decimetre decimeter",
    "mi mile",
    "ha hectare",
    "oz ounce",
    "tonne",
    "mmHg",
    "kWh",
    "kcal kilocalorie",
    "mph",
    "bpm",
    "dB decibel",
    "pts point",
    "mark",
    "°F ℉ fahrenheit",
    "% percent",
    "°C ℃ celsius",
    "$ USD dollar",
    "€ EUR euro",
    "£ GBP",
]
_USUAL = {form: line.split()[0] for line in _SPELLINGS for form in line.split()}
_NAMES = sorted((re.escape(form) + "s?" * (len(form) > 2) for form in _USUAL), key=len, reverse=True)
KNOWN_UNIT = f"(?:{'|'.join(name for name in _NAMES if not name.startswith(('point', 'mark')))})"
"""A pattern for the words that are hardly ever anything but a unit."""


def usual_spelling(unit: str) -> str:
    return _USUAL.get(unit) or _USUAL.get(unit.removesuffix("s"), unit)


def without_unit(text: str, unit: str) -> str:
    return _pattern(unit, "$", "(?:^|(?<=^-))").sub("", text, count=1).strip()


def without_units(text: str, unit: str) -> str:
    """A list or a region without the unit of each entry or boundary."""
    text = _pattern(unit, r"(?=$| ?[<>=,;)\]}\n]| (?i:or|and|to) | ?±)", r"(?<![\w.])(?<![\d.] )").sub(
        "", text
    )
    return re.sub("  +", " ", text).strip()


@lru_cache(maxsize=256)
def _pattern(unit: str, end: str, start: str) -> re.Pattern[str]:
    forms = _forms(normalize(unit))
    # Letter case tells mg from Mg, but not kg from Kg.
    after = [
        f"(?i:{re.escape(form)}s?)" if len(form) > 2 or form in {"kg", "km", "cm"} else re.escape(form)
        for form in sorted(forms, key=len, reverse=True)
    ]
    before = "".join(f"|{start}{re.escape(sign)}" for sign in "$€£" if sign in forms)
    spelled = "|".join(after)
    return re.compile(rf"(?<=[\d.)}} ])(?:{spelled}|\((?:{spelled})\)){end}{before}")


def _forms(unit: str) -> set[str]:
    if len(parts := re.split(" per | an? |/", unit)) == 2 and all(parts):
        above, below = (_forms(part) for part in parts)
        above |= {f"{form}s" for form in above if len(form) > 2}
        forms = {unit} | {a + per + b for a in above for per in ("/", " / ", " per ", " a ") for b in below}
        is_counted = usual_spelling(parts[0]) not in _USUAL and parts[0].endswith("s")
        return forms | _forms(f"per {parts[1]}") if is_counted else forms  # "3 per week" for cakes per week.
    if unit.startswith("per "):
        shapes = ["per {}", "a {}", "/{}", "/ {}", "{}^-1", "{}^(-1)", "{}s^-1", "{}s^(-1)"]
        return {shape.format(form) for shape in shapes for form in _forms(unit.removeprefix("per "))}
    if found := re.fullmatch(r"(.+)\^\(?(\d)\)?", unit):
        bases, power = _forms(found[1]), found[2]
        bases |= {f"{form}s" for form in bases if len(form) > 2}
        shapes = [
            "{}^#",
            "{}^(#)",
            "{}^{{#}}",
            "{}#",
            *["{} squared", "square {}", "squared {}"] * (power == "2"),
        ]
        return {shape.replace("#", power).format(base) for shape in shapes for base in bases}
    if found := re.fullmatch(r"(thousand|[mb]illion)s? (?:of )?(.+)", unit):
        return {f"{found[1]}{link}{form}" for link in (" ", "s of ") for form in _forms(found[2])}
    forms = {unit, unit.removesuffix("s") if len(unit) > 3 else unit}
    forms |= {form for line in _SPELLINGS if forms & set(line.split()) for form in line.split()}
    return forms | ({"°", "degree"} if unit.startswith(("°", "degree")) else set())
