"""Names from a known list, in any letter case and with a space, hyphen or underscore inside."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from autograder.answers.kind import Refused, Unreadable
from autograder.answers.reading.labels import DOUBT
from autograder.answers.reading.latex import GREEK
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.text import inside, normalize, unknown

Words: TypeAlias = tuple[str, ...]

MAX_WORDS = 300

EMPTY = regex(
    r"(?:the |an )?(?:empty|null)(?: ?set)?|none(?: of (?:them|these|the above))?|nothing|[∅Øøφ]|\{ ?\}|\[ ?\]"
    r"|\( ?\)|(?:set|c)\(\)|character\(0\)|no (?:nodes?|variables?|elements?|members?|solutions?|values?)",
    re.IGNORECASE,
)

_GLOSSED = regex(r"^(\S+) \((.+)\)$")  # {} (the empty set)
_WORD = regex(r"[^\W\d_]+|\d*\.\d+|\d+|[^\s_\"']")
_POINT_ZERO = regex(r"(?<=\d)\.0+(?![\d.])")
_BETWEEN = {",", ";", "&", "and", "only", "just", "both", "node", "nodes", "variable", "variables", "options"}
_SHORT_WORD = regex("no[rt]?|any|dk")
_SPELLED = {letter: name for name, letter in GREEK.items()}


def words(text: str) -> Words:
    """Runs of letters, numerals and single symbols."""
    found = _WORD.findall(_POINT_ZERO.sub("", text).replace("→", "->").replace("←", "<-"))
    if len(found) > MAX_WORDS:
        raise Refused(f"The answer has more than {MAX_WORDS} words and signs.")
    return tuple(_SPELLED.get(word, word) for word in found)


class Names:
    """Finds known names among words. Letter case counts only where it tells two names apart."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        try:
            spelled = [words(normalize(name)) for name in names]
        except Unreadable as error:
            raise ValueError(f"A name among {names!r} cannot be typed. {error}") from None
        for self.cased in (False, True):
            self.known = dict(zip(map(self._key, spelled), names, strict=True))
            if len(self.known) == len(names) and () not in self.known:
                break
        else:
            raise ValueError(f"The names {names!r} cannot all be told apart when typed.")
        joined = {("".join(key),): name for key, name in self.known.items() if "".join(key).isalpha()}
        unsigned = {key[1:]: name for key, name in self.known.items() if key[0] == "+"}
        self.known = joined | unsigned | self.known
        self.longest = 2 * max(map(len, self.known), default=0)

    def _key(self, run: Words) -> Words:
        last = len(run) - 1
        inner = [
            word
            for at, word in enumerate(run)
            if not (word == "-" and 0 < at < last and run[at - 1].isalnum() and run[at + 1].isalnum())
        ]
        return tuple(inner if self.cased else map(str.casefold, inner))

    def named(self, run: Words) -> str | None:
        """The name that the words spell, all of them."""
        return self.known.get(self._key(run))

    def scan(self, run: Words) -> Iterator[tuple[str, str | None]]:
        """Each stretch of the words as its first word and the name that it spells, longest names first."""
        start = 0
        while start < len(run):
            for end in range(min(len(run), start + self.longest), start, -1):
                if name := self.named(run[start:end]):
                    break
            yield run[start], name
            start = end

    def listed(self, text: str, *, prose: bool = True) -> list[str]:
        """The names in a list with any separators. In prose, `BD` is two names but `bad` is a word."""
        found = []
        for word, name in self.scan(words(text)):
            if name:
                found.append(name)
            elif DOUBT.fullmatch(word):
                raise Unreadable("Give one answer only.")
            elif word.lower() not in _BETWEEN:
                letters = [self.named((letter,)) for letter in word]
                if not ((word.isupper() or not prose) and all(letters) and len(set(word)) == len(word)):
                    raise unknown(word, self.advice)
                found += filter(None, letters)
        if not found:
            raise Unreadable(f"Nothing is named. {self.advice}")
        return found

    def members(self, text: str) -> frozenset[str]:
        """The names in a set, which may be empty."""
        if name := self.named(words(text)):
            return frozenset([name])
        if all(map(EMPTY.fullmatch, _GLOSSED.sub(r"\1\n\2", text).split("\n"))):
            return frozenset()
        text = re.sub(r"^(?:c|set|frozenset|array)(?=\()", "", text)
        text = re.sub(r"\} ?∪ ?\{", ", ", text)
        while (body := inside(text)) is not None:
            text = body
        text = re.sub(r"(?<!\S)\((\w)\)|(?<!\S)(\w)\)(?!\w)", r"\1\2", text)  # As in "(a) and (c)".
        # Alone and in alphabetical order, small letters are no word either.
        run_together = text.isalpha() and list(text) == sorted(text) and not _SHORT_WORD.fullmatch(text)
        return frozenset(self.listed(text, prose=not run_together))

    @property
    def advice(self) -> str:
        return f"Choose from: {', '.join(self.names)}."


lookup = lru_cache(maxsize=512)(Names)
