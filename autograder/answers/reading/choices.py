"""One option, named in a phrase. Only words known to be harmless may stand beside it."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from autograder.answers.kind import Unreadable
from autograder.answers.reading.labels import DOUBT, NEGATION, is_label
from autograder.answers.reading.names import Names, lookup, words
from autograder.answers.reading.numerals import in_digits
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.reasons import is_hedge, is_reason, with_remark
from autograder.answers.reading.synonyms import implied
from autograder.answers.reading.text import normalize, split, unknown

Phrases: TypeAlias = tuple[tuple[str, str], ...]
"""Further phrases, each with the option that it means."""

_HARMLESS = frozenset(
    words(
        """a an the it its is are be s we i they this that there to as of in so thus hence therefore would
        should will can must do does my our answer ans final option choice letter decision conclusion choose
        pick select think say predict predicted prediction classify classified assign assigned belongs new
        point observation class species group category label type model method test classifier cluster node
        variable feature predictor treatment population sample estimator graph plot tree statement
        study design conclude correct best better ( ) [ ] { } . , : * !"""
    )
)
_NULL = r"(?:the )?(?:null(?: hypothesis)?(?:,? h_? ?[0o]| \(h_? ?[0o]\))?|h_? ?[0o]\b)"
_REWRITES = [
    (regex(pattern, re.IGNORECASE), replacement)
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
_REASON = regex(r",? \(?(?:because|since)\b|, as\b| (?=\(p\b)|, (?=p\b)", re.IGNORECASE)
_CONCLUSION = regex(r"(?<=\w)[,;]? (?:so|therefore|hence|thus),? ", re.IGNORECASE)
_AFTER_YES_OR_NO = regex(r"(yes|no|true|false) ?[,;:.-] ?(.+)", re.IGNORECASE | re.DOTALL)
_COMPARED = regex(r"\bthan\b.*|(?<=\w)(?:_\w+|\(\w\))")  # As in "lower than B" and MSE_B.
_LABEL_END = regex(r"(?<![<>!α])(?<!α )(?<!alpha)(?<!alpha )[=:]")


def read_option(text: str, options: tuple[str, ...], synonyms: Phrases = (), in_text: Phrases = ()) -> str:
    """The option that a normalized text names, also by the author's `synonyms` or the problem's own words."""
    if name := lookup(options).named(words(text)) or lookup(options).named((in_digits(text),)):
        return name
    with suppress(Unreadable):
        return _option(text, options, *_with_synonyms(options, synonyms))
    # These come second, for in "it falls because the prior goes up" they are said of something else.
    in_text = tuple(pair for pair in in_text if pair[0] not in _HARMLESS)
    telling = tuple(pair for pair in implied(options).items() if pair[0] not in _HARMLESS - {"a"})
    names, meanings = _with_synonyms(options, synonyms + in_text + telling)
    try:
        return _option(text, options, names, meanings)
    except Unreadable:
        answer, remark = with_remark(text) or ("", "")
        name = names.named(words(remark))
        if not (name or is_reason(remark, coded=all(map(str.isdigit, options)))):
            raise
    chosen = _option(answer, options, names, meanings)
    # The more a remark argues, the less a word in it is a second answer: "0 (chance of rain < 0.5)".
    suspect = (
        () if re.search("[<>]", remark) else in_text + (() if is_reason(remark, coded=True) else telling)
    )
    if name:
        agrees = meanings[name] == chosen
    else:
        agrees = not (
            is_hedge(remark) or _contradicts(remark, chosen, *_with_synonyms(options, synonyms + suspect))
        )
    if not agrees:
        raise Unreadable("Give one option only.")
    return chosen


def _contradicts(reason: str, chosen: str, names: Names, meanings: dict[str, str]) -> bool:
    """Whether a reason names another option, other than to compare with it, or denies the chosen one."""
    if NEGATION.search(reason) and chosen.casefold() in (*_SYNONYMS[0], "reject"):
        return True
    scanned = list(names.scan(words(_rewritten(_COMPARED.sub("", reason)))))
    for (before, _), (word, name) in pairwise([("", None), *scanned]):
        # In a sentence, a small letter or a bare digit is rarely meant as an option.
        meant = word[1:] or word.isupper() or (word.isdigit() and before in {"class", "be", "is", "not"})
        if name and meant and (meanings[name] == chosen) == bool(NEGATION.fullmatch(before)):
            return True
    return False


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
def _with_synonyms(options: tuple[str, ...], synonyms: Phrases) -> tuple[Names, dict[str, str]]:
    meanings = _spellings(options)[1]
    taken = {_folded(name) for name in meanings}
    for phrase, option in synonyms:
        phrase = _rewritten(normalize(phrase))
        if (key := _folded(phrase)) and key not in taken:
            meanings = meanings | {phrase: option}
            taken.add(key)
    return lookup(tuple(meanings)), meanings


def _folded(phrase: str) -> str:
    """What two phrases share if they could not be told apart when typed."""
    return re.sub(r"(?<=\w)-(?=\w)", "", "".join(words(phrase))).casefold()
