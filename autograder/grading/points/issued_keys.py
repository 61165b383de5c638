"""The keys of the issued sheets, as an index that tells whose sheet an answer fits."""

from collections.abc import Iterable, Iterator
from itertools import chain

from autograder import parallel
from autograder.marking.key_index import KeyIndex, OnSheet, entries_of
from autograder.record import Record, issued, key_indexes
from autograder.record.issued import Stored, VariantId

_Issued = tuple[int, Stored, bool]
"""An `OnSheet` whose variant is still JSON."""


def of_assessment(record: Record, assessment: int) -> KeyIndex:
    """The index on record, brought up to date if sheets were issued since."""
    covered, entries = key_indexes.load(record, assessment)
    index = KeyIndex.from_bytes(entries)
    if newest := issued.holders_since(record, assessment, covered):
        through = max(newest.values())
        found = (_issued(record, assessment, holder) for holder in newest)
        jobs = [[each for each in own if covered < each[0] <= through] for own in found]
        index = index.with_entries(chain.from_iterable(parallel.run(_entries, jobs, "Indexing", few=300)))
        key_indexes.save(record, assessment, through, index.to_bytes())
    return index


def of_holders(record: Record, assessment: int, holders: Iterable[str]) -> KeyIndex:
    return KeyIndex().with_entries(
        _entries([each for own in holders for each in _issued(record, assessment, own)])
    )


def _issued(record: Record, assessment: int, holder: str) -> Iterator[_Issued]:
    """With the keys as first issued, so that the index is the same whenever it is built."""
    variants, seen = issued.first_variants(record, assessment, holder), set[VariantId]()
    for sheet in issued.sheets_of(record, assessment, holder):
        for id in map(sheet.variant_id, sheet.slots):
            yield sheet.key, variants[id], id in seen
            seen.add(id)


def _entries(variants: list[_Issued]) -> set[int]:
    return entries_of(OnSheet(sheet, stored.frozen, is_repeated) for sheet, stored, is_repeated in variants)
