"""The noun that a question asks for, which an answer may repeat: "2 crabs", "trees 2 and 4".

Only the words straight after "how many" or "which" count. Any other word of the question could change
the meaning, as in "2 standard errors" or "A is worse".
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from autograder.answers.reading.labels import DOUBT, NEGATION, NUMBER_WORD
from autograder.answers.reading.names import words
from autograder.answers.reading.numerals import SMALL
from autograder.answers.reading.patterns import regex

_PHRASE = r" (?:of )?(?:(?:all|the|these|those) )*((?:[^\W\d_]+(?:'s)?[ -]?){1,5})"
_HOW_MANY = regex(rf"\b(?:how many|(?:which|what|(?:is|find|give|estimate) the)(?: \w+)? number of){_PHRASE}")
_WHICH = regex(rf"\b(?:which|list){_PHRASE}")
_ENDS_THE_PHRASE = regex(
    r"an?|the|is|are|was|were|do|does|did|ha(?:s|ve|d)|will|can|must|[cw]ould|should|that|in|on|at|to|for|by"
    r"|with|from|than|if|and"
)
_CHANGES_THE_MEANING = regex(
    rf"{DOUBT.pattern}|{NEGATION.pattern}|{NUMBER_WORD}|(?:no|non|percent|half|halves|other)\b"
)
# Without one of these, the noun means something else.
_MULTIPLIER = regex(r"\b(?:hundred|thousand|[mb]illion|dozen|square|cubic|per)s?\b")
_SHARE = regex(r"/|\b(?:out of|over)\b")  # "2 out of 40 crabs" counts 2, but would be read as 0.05.


def without_counted_noun(text: str, question: str) -> str:
    """A normalized text without the thing counted at its end, in full or by its initials."""
    for phrase in () if _SHARE.search(text) else _phrases(_HOW_MANY, question):
        # The noun is a plural or the last word. Alone, a word before it may be an operation: "2 squared".
        heads = _singular_too(word for word in phrase if word.endswith("s") or word == phrase[-1])
        initials = {r"\.?".join(word[0] for word in phrase if word != skipped) for skipped in ("", "of")}
        short = [rf"{letters}\.?" for letters in initials if len(letters) > 1]
        noun = "|".join([rf"(?:{_any(phrase)}[ -]){{0,4}}{_any(heads)}", *short])
        text = re.sub(rf"(?i)(?<=\S) (?:{noun})$", "", text)
    return text


def without_naming_noun(text: str, question: str, names: Iterable[str]) -> str:
    """A normalized text without the nouns before names. After one, as in "2 trees", it would be a count."""
    spelled = [words(name.casefold()) for name in names]
    nouns = _singular_too(word for phrase in _phrases(_WHICH, question) for word in phrase)
    nouns = (nouns | {f"{noun}s" for noun in nouns}).difference(*spelled)
    starts = _any([*(name[0] for name in spelled), *SMALL])
    before_a_name = (
        rf"(?i)(?:^the )?\b(?:{_any(nouns)}[ -]){{0,4}}{_any(nouns)} (?=[(\[{{]?{starts}(?![a-z]))"
    )
    return re.sub(before_a_name, "", text) if nouns else text


@lru_cache(maxsize=512)
def _phrases(asking: re.Pattern[str], question: str) -> list[list[str]]:
    found = asking.findall(" ".join(question.casefold().replace("’", "'").split()))
    found = [run for run in found if not _MULTIPLIER.search(run)]
    runs = [takewhile(lambda word: not _ENDS_THE_PHRASE.fullmatch(word), words(run)) for run in found]
    return [[word for word in run if not _CHANGES_THE_MEANING.match(word)] for run in runs]


def _singular_too(nouns: Iterable[str]) -> set[str]:
    endings = [("s$", ""), ("ies$", "y"), ("ves$", "f"), ("ses$", "sis"), ("sses$", "ss")]
    forms = {form for noun in nouns for form in (noun, *(re.sub(*ending, noun) for ending in endings))}
    return {form for form in forms if form[1:] and not _CHANGES_THE_MEANING.match(form)}


def _any(alternatives: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(alternatives))) or '(?!)'})"
