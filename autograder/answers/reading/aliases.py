"""The names that a problem's text gives to its classes and options: "pin oak (class 1)", "a random forest"."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from autograder.answers.reading.labels import DOUBT, NEGATION
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.prose import FUNCTION_WORDS

_WORD = r"[^\W\d_][\w'-]*"
_PHRASE = rf"{_WORD}(?: {_WORD}){{0,9}}"
_CODED = r"(?:(?i:class|group|label|category|type|model|method)|\b[Yy] ?=) ?\+?"
_CODE = r"(?P<code>-?\d|[A-Z])(?!\w|\.\d)"
_NAME_FIRST = regex(rf"\b(?P<name>{_PHRASE})\"? \((?:{_CODED}|(?=[-01A-Z])){_CODE}\)")
_CODE_FIRST = [
    regex(rf"{_CODED}{_CODE} \((?P<name>{_PHRASE})\)"),
    regex(rf"(?:{_CODED}|\| ){_CODE}(?::| if| means| for| stands for| is| are) \"?(?P<name>{_PHRASE})"),
    regex(rf"{_CODED}-?\d (?:if|for) [^.=]*?\band {_CODE} (?:if|for) \"?(?P<name>{_PHRASE})"),
]
_LISTED = regex(
    r"\(([A-Z])\) (\w[\w <>=.-]{2,40}?)(?=(?:,|,? and|,? or) \([A-Z]\)|\.(?:\s|$))"
)  # (A) x < 1.5
_COUNTED = regex(r"(?i)\b(?:two|three|four|five) ([a-z]{3,})s\b")
_REVERSES = regex(
    rf"(?i){NEGATION.pattern}|\b(?:non?|without|fails?|free|lacks?|absen\w+|less|fewer|other)\b"
)
_LINKS = {"is", "are", "has", "have", "labelled", "called"}
_ENDS_A_NAME = {"and", "or", "otherwise", "whether", "if", "that", "tell"}


@lru_cache(maxsize=256)
def code_names(text: str) -> dict[str, str]:
    """Phrases in prose, each with the one digit or letter that it stands for."""
    pairs = set()
    for found in _NAME_FIRST.finditer(text):
        run = list(takewhile(lambda word: word not in _ENDS_A_NAME, reversed(found["name"].split())))
        pairs |= {(name, found["code"]) for name in _short_forms(run[::-1])}
    for pattern in _CODE_FIRST:
        for found in pattern.finditer(text):
            run = list(takewhile(lambda word: word not in _ENDS_A_NAME, found["name"].split()))
            pairs |= {(name, found["code"]) for name in _short_forms(run)}
    pairs |= {(name, code) for code, name in _LISTED.findall(text)}
    counts = Counter(name for name, _ in pairs)
    return {name: code for name, code in sorted(pairs) if counts[name] == 1}


def _short_forms(run: list[str]) -> Iterator[str]:
    """The ends of "the loan is not repaid" that keep its meaning, and the single words of "a genuine watch"."""
    if run[-1:] == ["not"]:
        return
    for start, word in enumerate(run):
        if word not in FUNCTION_WORDS and not _REVERSES.search(" ".join(run[:start])):
            yield " ".join(run[start:]).casefold()
    if not _REVERSES.search(" ".join(run)):
        # What stands before "is" belongs to every class.
        for word in map(str.casefold, takewhile(lambda word: word not in _LINKS, reversed(run))):
            if word[2:] and word not in FUNCTION_WORDS:
                yield from {word, word.removesuffix("s") if word[3:] else word}


@lru_cache(maxsize=256)
def option_names(text: str, options: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """Further phrases that prose has for the options, each with its option."""
    coded = code_names(text)
    names = {name: code for name, code in coded.items() if code in options}
    if len(options) == 2:
        other = dict(zip(options, reversed(options), strict=True))
        plain = {name: code for name, code in names.items() if not _REVERSES.search(name)}
        for denial in ("not", "not a", "not an", "no", "non"):
            names = {f"{denial} {name}": other[code] for name, code in plain.items()} | names
    for option in options:
        if option.casefold() in coded:
            names[coded[option.casefold()]] = option
        names |= dict.fromkeys(_longer_names(text, option, options), option)
    return tuple(names.items())


def _longer_names(text: str, option: str, options: tuple[str, ...]) -> Iterator[str]:
    if len(option) == 1:  # What is called "curve A" makes "curve B" a name too.
        codes = "|".join(map(re.escape, options))
        nouns = re.findall(rf"(?:^|\b(?:the|of|for|with|in|by|under|and|or) )({_WORD}) (?:{codes})\b", text)
        nouns += [re.sub("ie$", "y", noun) for noun in _COUNTED.findall(text)]
        yield from (f"{noun} {option}" for noun in nouns if _is_neutral(noun, options))
        return
    for before in re.findall(rf"(?i)\b(?:an?|the) ({_WORD}) {re.escape(option)}s?\b", text):
        if _is_neutral(before, options):
            yield from (f"{before} {option}", f"{before} {option}s")
    if option.isupper() and option.isalpha():  # LDA, where the text has "linear discriminant analysis".
        yield from re.findall(r"(?i)\b" + "[ -]".join(rf"{letter}[a-z]{{2,}}" for letter in option), text)


def _is_neutral(word: str, options: tuple[str, ...]) -> bool:
    """Whether the word can stand before an option without changing what is chosen."""
    taken = {part for option in options for part in option.casefold().split()}
    return bool(word[1:]) and not (
        word.casefold() in taken | FUNCTION_WORDS or _REVERSES.search(word) or DOUBT.search(word)
    )
