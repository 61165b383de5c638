"""Entries with labels, in any order: "R: 0.84, P: 0.44, Q: 0.36". The question says what the order is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from operator import and_
from string import ascii_uppercase
from typing import NamedTuple, TypeAlias

from autograder.answers.kind import Question, Unreadable
from autograder.answers.reading.aliases import code_names
from autograder.answers.reading.arithmetic import DECIMAL
from autograder.answers.reading.arrays import MAX_ENTRIES
from autograder.answers.reading.labels import DOUBT, NEGATION, is_label
from autograder.answers.reading.names import Words, lookup, words
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.prose import prose, tables, terms
from autograder.answers.reading.text import inside, outline, split

Order: TypeAlias = tuple[int, ...]
"""For each place in the answer, which of the labels belongs there."""

_MAY_BE_LABELLED = regex(r"(?s)[=:>].*[=:>]|[^\W\d_] -?\.?\d|\d \(|\d for ")
_BETWEEN = regex(r",? and |[;\n] ?|,(?!\d)|(?<=\.\d),|(?<=\.\d\d),|(?<=\.\d{3}),")
_BEFORE_LABEL = regex(r"(?<=[\d%]) (?=[^\W\d]\w*(?: \d)?(?:\(\0*\))? ?[=:])")
_NAMING = regex(r"(?<![<>!])[=:]|->|→")
_CONDITION = regex(r"([^\W\d]\w* ?= ?\w+) ?(?::|->|→) ?(.+)")  # z = 0: 2.5
_VALUE = rf"{DECIMAL}(?:/\d+|%)?"
_LABEL_FIRST = regex(rf"(?P<label>[^\W\d].*?)(?: is)? (?P<value>{_VALUE})")
_LABEL_LAST = regex(rf"(?P<value>{_VALUE}) (?:\((?=.*\)$)|for )(?P<label>[^\W\d][^()]*)\)?")
_HEADED = regex(r"[(\[]([^=]+)[)\]] ?[=:] ?[(\[]([^=]+)[)\]]")
_COMMA = regex("[,;]")
_NUMBERED = regex(r"\d+(?: [^\W\d]+)*")
_ITEM_END = regex(r",? (?:and|or|then) |[,;] ")
_SENTENCE_END = regex(r"[.?](?: |$)|\n")
_LETTER_RANGE = regex(r"\b([A-Z]) to ([A-Z])\b")
_LETTER_LIST = regex(r"\b[A-Z](?:, [A-Z])*,? and [A-Z]\b")
_UNPLACED = "It is unclear which entry each label means. Give the numbers alone, in the order asked for."


class Entry(NamedTuple):
    label: str
    value: str


def labelled(text: str) -> list[Entry]:
    """The entries of a normalized text, if there are several and each has a label."""
    if not _MAY_BE_LABELLED.search(text):
        return []
    heading, *rest = split(text, _NAMING)
    if len(rest) == 1 and is_label(heading) and inside(rest[0]):
        text = rest[0]
    parts = split(inside(text) or text, _BETWEEN)
    if len(parts) == 1:
        parts = split(parts[0], _BEFORE_LABEL)
    entries = [entry for part in parts[: MAX_ENTRIES + 1] if (entry := _entry(part))]
    return entries if len(entries) == len(parts) > 1 else []


def headed(text: str) -> list[Entry]:
    """The entries of `(TPR, FPR) = (0.5, 0.2)`."""
    found = _HEADED.fullmatch(text)
    labels, values = (split(part, _COMMA) for part in found.groups()) if found else ([], [])
    named = len(labels) == len(values) > 1 and all(map(is_label, labels))
    return list(map(Entry, labels, values)) if named else []


def _entry(text: str) -> Entry | None:
    if found := _CONDITION.fullmatch(text):
        label, value = found[1].replace("=", " "), found[2]
    elif found := _NAMING.search(outline(text)):
        label, value = text[: found.start()].strip(), text[found.end() :].strip()
    elif found := _LABEL_FIRST.fullmatch(text) or _LABEL_LAST.fullmatch(text):
        label, value = found["label"], found["value"]
        if re.search(r"(?i)\b(?:sqrt|log|ln|exp|about|minus|negative|under|over|least|most)$", label):
            return None
    else:
        return None
    names = is_label(label) or _NUMBERED.fullmatch(label) or label == "(Intercept)"
    return Entry(label, value) if names and not (DOUBT.search(label) or NEGATION.search(label)) else None


def in_order(entries: Sequence[Entry], names: Sequence[str], question: Question) -> list[str]:
    """The entries' values in the order that is asked for. `names` are those that the author gave, if any."""
    by_name = {lookup(tuple(names)).named(words(label)): value for label, value in entries} if names else {}
    if names and by_name.keys() == set(names):
        return [by_name[name] for name in names]
    ask, text = _LETTER_RANGE.sub(_letters, prose(question.ask)), prose(question.text)
    labels = [entry.label for entry in entries]
    own, coded = _own_terms(labels), _own_terms([_with_codes(label, text) for label in labels])
    symbol = prose(f"${question.symbol}$")
    stated = [names, split(inside(symbol) or "", _COMMA), *_lists(ask)]
    order = next((order for items in stated for order in _orders(own, items)), None)
    if not all(coded):  # As in "class 0 (pin oak)", where that is class 1.
        raise Unreadable(_UNPLACED)
    if order is None and not _misnumbered(labels, own, [*names, ask], text):
        order = _counted(coded, lettered=not "".join(labels).islower()) or _as_in_text(own, text)
    if order is None:
        raise Unreadable(_UNPLACED)
    return [entries[index].value for index in order]


def _letters(found: re.Match[str]) -> str:
    return ", ".join(map(chr, range(ord(found[1]), ord(found[2])))) + f" and {found[2]}"


def _with_codes(label: str, text: str) -> str:
    """The label with digits for the classes that it names, and with 0 for an intercept."""
    names = {"intercept": "0"} | {name: code for name, code in code_names(text).items() if code.isdigit()}
    for name in sorted(names, key=len, reverse=True):
        label = re.sub(rf"(?i)(?<![\w-]){re.escape(name)}\b", f" {names[name]} ", label)
    return label


def _own_terms(labels: Sequence[str]) -> list[set[str]]:
    """What each label has that no other has. `QL` and `QR` have L and R."""
    counts = [Counter(terms(re.sub(r"\ba\b", "A", label))) for label in labels]
    shared = reduce(and_, counts)
    spelled = [set(count - shared) for count in counts]
    if len({label[:-1] for label in labels}) == 1 and all(label[-1].isupper() for label in labels):
        spelled = [own | {label[-1]} for own, label in zip(spelled, labels, strict=True)]
    own = [each.difference(*spelled[:at], *spelled[at + 1 :]) for at, each in enumerate(spelled)]
    return [each | {term.upper() for term in each if len(term) == 1} for each in own]


def _lists(text: str) -> list[list[str]]:
    return [_ITEM_END.split(sentence) for sentence in _SENTENCE_END.split(text)]


def _orders(own: Sequence[set[str]], items: Sequence[str]) -> Iterator[Order]:
    """The orders in which neighbouring items name each label once."""
    spelled: list[Words] = list(map(terms, items))
    named = [[at for term in item for at, label in enumerate(own) if term in label] for item in spelled]
    for start in range(len(items) - len(own) + 1):
        first, *others = named[start : start + len(own)]
        if first and all(others):
            # The first item also holds the start of the sentence, and the last its end.
            order = (first[-1], *(item[0] for item in others))
            if len(set(order)) == len(own):
                yield order


def _misnumbered(labels: Sequence[str], own: Sequence[set[str]], asked: Sequence[str], text: str) -> bool:
    """Whether the labels are letters other than those asked for, or count from 1 what is counted from 0."""
    letters = (re.findall("[A-Z]", found) for each in asked for found in _LETTER_LIST.findall(each))
    if all(label & set(ascii_uppercase) for label in own) and any(len(run) == len(own) for run in letters):
        return True
    stem = re.match(r"[^\W\d_]*", labels[0])
    zeroth = re.compile(rf"(?i)\b{stem[0] if stem else ''}(?:hat)?[ _(]0(?![\d.])")
    return (
        bool(stem and stem[0])
        and not any("0" in each for each in own)
        and (any("1" in each for each in own) and any(map(zeroth.search, [*asked[:-1], text])))
    )


def _counted(own: Sequence[set[str]], *, lettered: bool) -> Order | None:
    """The order of labels that count from 0, 1 or A, or that are a matrix's indices."""
    size = len(own)
    runs = [list(map(str, range(start, start + size))) for start in (0, 1)]
    if lettered:  # Small letters may be a line's, in either order.
        runs.append(list(ascii_uppercase[:size]))
    for height in range(2, size):
        runs.append([f"{i + 1}{j + 1}" for i, j in product(range(height), range(size // height))])
    return next((order for run in runs if len(run) == size for order in _orders(own, run)), None)


def _as_in_text(own: Sequence[set[str]], text: str) -> Order | None:
    """The order of a table's headings or else of the sentences, if they all have the same."""
    headings = [line for table in tables(text) if table for line in (*table[:2], [row[0] for row in table])]
    for lists in (headings, _lists(text)):
        if orders := {order for items in lists for order in _orders(own, items)}:
            return orders.pop() if len(orders) == 1 else None
    return None
