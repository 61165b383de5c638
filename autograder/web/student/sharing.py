"""Whether the solution of a finished problem would give away one that can still earn points."""

from autograder.record import attempts, issued
from autograder.record.issued import VariantId
from autograder.web.sitting import Phase, Sitting, sittings_of_class


def is_in_use(sitting: Sitting, variant: VariantId) -> bool:
    """Whether anyone can still answer a problem with the same numbers, or may yet be given one."""
    exam = sitting.exam
    entries = exam.assessment.entries
    names = [name for name, entry in entries.items() if entry.problem.id == entries[variant.name].problem.id]
    same = attempts.with_same_data(exam.record, sitting.key, variant, names)
    is_shared = len(same) > 1 or bool(issued.version_of(variant.holder))
    if not (is_shared or attempts.lacks_sheets(exam.record, sitting.key)):
        return False
    everyone = sittings_of_class(exam, sitting.now)
    return any(_needs(each, same) for each in everyone if each.phase in (Phase.READY, Phase.OPEN))


def _needs(sitting: Sitting, variants: set[VariantId]) -> bool:
    if (sheet := sitting.sheet) is None:
        return True
    own = variants.intersection(map(sheet.variant_id, sitting.exam.slots(sheet)))
    return bool(own and own - {check.variant for check in sitting.checks if check.is_last})
