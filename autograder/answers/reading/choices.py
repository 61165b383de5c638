"""One option, named in a phrase. Only words known to be harmless may stand beside it."""

import re
from functools import lru_cache
from itertools import pairwise

from autograder.answers.kind import Unreadable
from autograder.answers.reading.labels import DOUBT, NEGATION, is_label
from autograder.answers.reading.names import Names, lookup, words
from autograder.answers.reading.numerals import in_digits
from autograder.answers.reading.synonyms import implied
from autograder.answers.reading.text import normalize, split, unknown

_HARMLESS = frozenset(
    words(
        """a an the it its is are be s we i they this that there to as of in so thus hence therefore would
        should will can must do does my our answer ans final option choice letter decision conclusion choose
        pick select think say predict predicted prediction classify classified assign assigned belongs new
        point observation class species group category label type model method test classifier cluster node
        variable feature predictor treatment population sample estimator graph plot tree statement
        conclude correct best better ( ) [ ] { } . , : * !"""
    )
)
_NULL = r"(?:the )?(?:null(?: hypothesis)?(?:,? h_? ?[0o]| \(h_? ?[0o]\))?|h_? ?[0o]\b)"
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(do|does|did|is|are|should|would|could)n'?t\b", r"\1 not"),
        (rf"{_NULL} (?:is|was|(can|should|must)( not)? be) ", r"\2 "),
        (
            r"\b(?:(?:(?:do|does|did|can|could|will|would|should) )?not[ _-]"
            r"|(?:fail(?:s|ed|ure)?|unable)[ _-]to[ _-]"
            r"|(?:not enough|insufficient|no|not sufficient) evidence to |no |non[ -]?)reject(?:ed|ion)?\b"
            rf"|\b(?:retain(?:ed)?|ftr|dnr)\b|\b(?:accept|keep) (?={_NULL})",
            " retain ",
        ),
        (r"\b(?:(?:enough|sufficient) evidence to )?reject(?:s|ed)?\b", "reject"),
        (
            rf"\b(reject|retain)(?: *{_NULL})?(?: +in favou?r of (?:the alternative|h_?[1a]))?"
            r"(?: +at (?:the )?(?:(?:α|alpha) ?= ?)?[\d.]+ ?%?(?: significance)?(?: level)?)?",
            r"\1 ",
        ),
    ]
]
_SYNONYMS = [("yes", "true", "yeah", "yep"), ("no", "false", "nope")]
_REASON = re.compile(r",? \(?(?:because|since)\b|, as\b| (?=\(p\b)|, (?=p\b)", re.IGNORECASE)
_CONCLUSION = re.compile(r"(?<=\w)[,;]? (?:so|therefore|hence|thus),? ", re.IGNORECASE)
_AFTER_YES_OR_NO = re.compile(r"(yes|no|true|false) ?[,;:.-] ?(.+)", re.IGNORECASE | re.DOTALL)
_LABEL_END = re.compile(r"(?<![<>!α])(?<!α )(?<!alpha)(?<!alpha )[=:]")


def read_option(text: str, options: tuple[str, ...], synonyms: tuple[tuple[str, str], ...] = ()) -> str:
    """The option that a normalized text names. `synonyms` pairs further phrases with their options."""
    if name := lookup(options).named(words(text)) or lookup(options).named((in_digits(text),)):
        return name
    try:
        return _option(text, options, *_with_synonyms(options, synonyms))
    except Unreadable:
        # These come second, for in "it falls because the prior goes up" they are said of something else.
        telling = [pair for pair in implied(options).items() if pair[0] not in _HARMLESS - {"a"}]
        return _option(text, options, *_with_synonyms(options, (*synonyms, *telling)))


def _option(text: str, options: tuple[str, ...], names: Names, meanings: dict[str, str]) -> str:
    phrase, *reasons = _REASON.split(text, maxsplit=1)
    *premises, phrase = _CONCLUSION.split(phrase, maxsplit=1)
    reasons += premises
    if found := _AFTER_YES_OR_NO.fullmatch(phrase):
        phrase, reasons = found[1], [found[2], *reasons]
        if phrase.lower() in _SYNONYMS[0] and NEGATION.search(found[2]):
            raise Unreadable("The answer says both yes and no.")
        # Where yes and no are no options, they only lead in: "No, do not reject".
        if not names.named((phrase,)) and (
            phrase.lower() in _SYNONYMS[0] or "retain" in _rewritten(found[2])
        ):
            phrase = reasons.pop(0)
    *labels, phrase = split(phrase, _LABEL_END)
    if not all(is_label(label) for label in labels if label):
        raise Unreadable(f"Give the option alone. {lookup(options).advice}")
    letter = phrase.strip("()[]\"'").casefold()
    chosen = {option for option in options if option[0].casefold() == letter and option[0].isalpha()}
    if len(chosen) != 1 or names.named((letter,)) or any(len(option) == 1 for option in options):
        chosen = {meanings[name] for name in _named(phrase, names, lookup(options).advice)}
    if not chosen:
        raise Unreadable(f"No option is named. {lookup(options).advice}")
    chosen |= {meanings[name] for label in labels if (name := names.named(words(_rewritten(label))))}
    for reason in reasons:
        # In a sentence, a small letter or a digit is rarely meant as an option.
        mentioned = names.scan(words(_rewritten(reason)))
        named = {name for word, name in mentioned if name and (word[1:] or word.isupper())}
        if NEGATION.search(reason):  # "No, it is not quite valid" does not say "valid".
            named = {name for name in named if name in _spellings(options)[1] or NEGATION.search(name)}
        chosen |= {meanings[name] for name in named}
    if len(chosen) > 1 or any(map(DOUBT.search, reasons)):
        raise Unreadable("Give one option only.")
    return chosen.pop()


def _named(phrase: str, names: Names, advice: str) -> list[str]:
    found = []
    scanned = list(names.scan(words(_rewritten(phrase))))
    for (word, name), (following, _) in pairwise([*scanned, ("", None)]):
        if name:
            # Before a word, "a" and "no" are articles.
            if following.isalpha() and (name.casefold() == "no" or name.casefold() == word == "a"):
                raise Unreadable(f"Give the option alone. {advice}")
            found.append(name)
        elif DOUBT.fullmatch(word):
            raise Unreadable("Give one option only.")
        elif word.casefold() not in _HARMLESS or (word.casefold() == "a" and not following.isalnum()):
            if word.casefold() not in phrase.casefold():  # It comes from a rewriting.
                raise Unreadable(f"No option is named. {advice}")
            raise unknown(word, advice)
    return found


def _rewritten(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


@lru_cache(maxsize=512)
def _spellings(options: tuple[str, ...]) -> tuple[Names, dict[str, str]]:
    """The phrases that name an option, and the option that each one means."""
    meanings = {_rewritten(normalize(option)): option for option in options}
    for synonyms in _SYNONYMS:
        present = [option for option in options if option.casefold() in synonyms]
        if len(present) == 1:
            meanings |= {word: present[0] for word in synonyms if word != present[0].casefold()}
    try:
        if len(set(meanings.values())) == len(options):
            return lookup(tuple(meanings)), meanings
    except ValueError:
        pass
    return lookup(options), {option: option for option in options}


@lru_cache(maxsize=512)
def _with_synonyms(
    options: tuple[str, ...], synonyms: tuple[tuple[str, str], ...]
) -> tuple[Names, dict[str, str]]:
    names, meanings = _spellings(options)
    for phrase, option in synonyms:
        phrase = _rewritten(normalize(phrase))
        if not names.named(words(phrase)):
            meanings = meanings | {phrase: option}
            names = Names(tuple(meanings))
    return names, meanings
