"""Other ways to name an option than the one printed."""

import re
from collections import Counter
from functools import lru_cache

from autograder.answers.kind import Unreadable
from autograder.answers.reading.labels import DOUBT, NEGATION
from autograder.answers.reading.names import Words, words
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.prose import prose, terms
from autograder.answers.reading.reasons import is_hedge, with_remark
from autograder.answers.reading.text import normalize

_SAME_MEANING = [
    line.split(", ")
    for line in [
        "up, go up, goes up, rise, rises, increase, increases, grow, grows, higher, larger, greater",
        "down, go down, goes down, fall, falls, decrease, decreases, drop, drops, lower, smaller",
        "same, stay the same, stays the same, remains the same, unchanged, no change, does not change",
        "first, 1st, 1",
        "second, 2nd, 2",
    ]
]
_PLAIN_WORD = regex(r"[^\W\d]+(?:-[^\W\d]+)*")
_LETTER = regex(r"\(?([a-z])[).:] ")
_BRACKET_AT_THE_END = regex(r"(?<=[^\W\d]{2}) \(.*\)$")
_LETTERED_THING = regex(
    r"\b(class|species|group|category|label|type|model|method|test|classifier|cluster|node|variable|feature"
    r"|predictor|treatment|population|sample|estimator|graph|plot|tree|point|observation)(?:e?s)?"
    r" [^\w.,;]*([a-z])\b",
    re.IGNORECASE,
)


def implied(options: tuple[str, ...]) -> dict[str, str]:
    """Phrases that can mean only one of the options: a direction's synonyms, and "high" for "too high"."""
    meanings: dict[str, str] = {}
    for phrases in _SAME_MEANING:
        present = [option for option in options if option.casefold() in phrases and not option.isdigit()]
        if len(present) == 1:
            meanings |= dict.fromkeys(phrases, present[0])
    if sorted(option.casefold().startswith("reject") for option in options) == [False, True]:
        other, reject = sorted(options, key=lambda option: option.casefold().startswith("reject"))
        meanings |= {"significant": reject, "not significant": other} if "reject" in other else {}
    if any(re.search(rf"(?i){NEGATION.pattern}|\bnon?\b|\bfail", option) for option in options):
        return meanings  # Half of a negation says nothing, or the opposite.
    spelled = {option: option.casefold().split() for option in options}
    counts = Counter(word for run in spelled.values() for word in set(run))
    for option, run in spelled.items():
        own = [word for word in run if counts[word] == 1]
        # "Cross-sectional" names a cross-sectional survey, but "survey" or "regression" may be any.
        if (len(own) == 1 or (own and own[:1] == run[:-1] and own[0][4:])) and _PLAIN_WORD.fullmatch(own[0]):
            for form in () if DOUBT.search(own[0]) else _forms(own[0]):
                meanings.setdefault(form, option)
    initials = ["".join(word[0] for word in run) for run in spelled.values()]
    for letters, option in zip(initials, options, strict=True):
        if letters[1:] and letters.isalpha() and initials.count(letters) == 1 and not DOUBT.search(letters):
            meanings.setdefault(letters, option)
    return meanings


def _forms(word: str) -> list[str]:
    """The word in British spelling too, and "overfits" also as "overfit" and "overfitting"."""
    forms = [word, word.replace("iz", "is")]
    if word[4:] and word.endswith("s") and not word.endswith("ss"):
        stem = word[:-1]
        forms += [stem, f"{stem.removesuffix('e')}ing", f"{stem}{stem[-1]}ing"]
    return forms


def letter_of_statement(text: str, entries: tuple[tuple[str, str], ...]) -> str | None:
    """The letter of the one statement that a normalized text copies, with or without that letter."""
    if len(text.strip("()[]{}")) < 2:
        return None
    letters = _copies(entries).get(_wording(text), set())
    return min(letters) if len(letters) == 1 else None


def without_own_statement(text: str, entries: tuple[tuple[str, str], ...]) -> str:
    """A letter without words of its statement after it. Words of another statement are a second answer."""
    if not (parts := with_remark(text)) or not (said := set(terms(parts[1]))):
        return text
    quoted = {letter for letter, statement in entries if said <= set(terms(prose(statement)))}
    letter = parts[0].strip("()").upper()
    if quoted and letter in dict(entries) and letter not in quoted:
        raise Unreadable("The letter and the words after it name different options.")
    denies = NEGATION.search(parts[1]) and not NEGATION.search(dict(entries).get(letter, ""))
    return letter if letter in quoted and not (denies or is_hedge(parts[1]) or len(parts[1]) < 3) else text


def check_letters(text: str, entries: tuple[tuple[str, str], ...]) -> None:
    """Refuses "model B" where a statement other than (B) speaks of a model B."""
    for noun, letter in _LETTERED_THING.findall(text):
        others = (statement for own, statement in entries if own != letter.upper())
        spoken_of = {(n.lower(), name) for other in others for n, name in _LETTERED_THING.findall(other)}
        if (noun.lower(), letter.upper()) in spoken_of:
            raise Unreadable(f"“{noun} {letter}” may not mean option ({letter.upper()}). Give letters alone.")


@lru_cache(maxsize=512)
def _copies(entries: tuple[tuple[str, str], ...]) -> dict[Words, set[str]]:
    copies: dict[Words, set[str]] = {}
    for letter, statement in entries:
        try:
            whole = normalize(statement)
        except Unreadable:
            continue
        # "Altitude (m)" may be copied without its bracket.
        for wording in filter(None, map(_wording, (whole, _BRACKET_AT_THE_END.sub("", whole)))):
            for copy in (wording, (f"{letter.casefold()})", *wording)):
                copies.setdefault(copy, set()).add(letter)
    return copies


def _wording(text: str) -> Words:
    letter = _LETTER.match(text := text.casefold())
    rest = words(re.sub(r"(?<=[^\W\d]),(?= )", "", text[letter.end() if letter else 0 :]))
    return (f"{letter[1]})", *rest) if letter else rest
