"""The keys of the issued sheets, as an index that tells whose sheet an answer fits."""

from collections.abc import Iterable, Iterator

from autograder.marking.key_index import KeyIndex, OnSheet
from autograder.record import Record, issued, key_indexes
from autograder.record.issued import VariantId


def of_assessment(record: Record, assessment: int) -> KeyIndex:
    """The index on record, brought up to date if sheets were issued since."""
    covered, entries = key_indexes.load(record, assessment)
    index = KeyIndex.from_bytes(entries)
    if newest := issued.holders_since(record, assessment, covered):
        through = max(newest.values())
        found = _variants(record, assessment, newest)
        index = index.adding(each for each in found if covered < each.sheet <= through)
        key_indexes.save(record, assessment, through, index.to_bytes())
    return index


def of_holders(record: Record, assessment: int, holders: Iterable[str]) -> KeyIndex:
    return KeyIndex().adding(_variants(record, assessment, holders))


def _variants(record: Record, assessment: int, holders: Iterable[str]) -> Iterator[OnSheet]:
    """With the keys as first issued, so that the index is the same whenever it is built."""
    for holder in holders:
        sheets = issued.sheets(record, assessment, holder).get(holder, [])
        variants, seen = issued.first_variants(record, assessment, holder), set[VariantId]()
        for sheet in sheets:
            for id in map(sheet.variant_id, sheet.slots):
                yield OnSheet(sheet.key, variants[id].frozen, is_repeated=id in seen)
                seen.add(id)
