"""Finds the student whom some identifiers or a name stand for. It never guesses between two people."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from autograder.errors import AutograderError, nearest
from autograder.record.decisions import Decision
from autograder.record.students import Standing, Student

# An LMS's number could be another student's institutional id, so it is never taken for one.
_SEARCHED = {
    "id": ("id", "label", "login", "email"),
    "any": ("label", "id", "login", "email", "file", "lms_id"),
    "lms_id": ("lms_id",),
    "login": ("login", "email", "id"),
    "email": ("email", "login", "id"),
}


class NoMatch(AutograderError):
    """The identifiers fit nobody, or more than one student."""


class Ambiguous(NoMatch):
    """They fit several."""


def name_key(name: str) -> str:
    """A name without case, accents, apostrophes or the order of its words."""
    from autograder.tables.headings import words  # Most commands look up no name, and read no table.

    return " ".join(sorted(words(name.replace("'", "").replace("’", ""))))


class Directory:
    """Lookups give the record that holds the identifier; `person` follows merges."""

    def __init__(self, students: Mapping[int, Student]) -> None:
        self.students = students
        self._merged = [student for student in students.values() if student.merged_into is not None]

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Student]]:
        index, students = defaultdict(list), self.students
        # A merge copies identifiers. They still lead to the record that had them first, and to its sheet.
        for student in [*self._merged, *(each for each in students.values() if each.merged_into is None)]:
            own = [*student.aliases, ("label", student.id), ("file", student.file_name)]
            keys = {(kind, value.casefold()) for kind, value in own}
            keys |= {(f"{kind} unpadded", value.lstrip("0")) for kind, value in own if value.isdigit()}
            for key in [*keys, ("name", name_key(student.name))]:
                index[key].append(student)
        return index

    def find_as_shown(self, text: str) -> Student:
        """As `find`, which also takes a student as lists show them: 'Ann Lee (007)'."""
        exact = self._distinct(each for each in self.students.values() if text in (each.id, str(each)))
        return self.person(exact[0]) if len(exact) == 1 else self.find(text)

    def enrolled(self) -> list[Student]:
        """The class, in the roster's order."""
        return [student for student in self.students.values() if student.standing != Standing.LEFT]

    def person(self, student: Student) -> Student:
        return student if student.merged_into is None else self.person(self.students[student.merged_into])

    def records(self, student: Student) -> list[int]:
        """The keys of all records of this person, starting with this one."""
        person = self.person(student)
        merged = [each.key for each in self._merged if self.person(each) is person]
        return list(dict.fromkeys([student.key, person.key, *merged]))

    def by_person(self, decisions: Iterable[Decision]) -> defaultdict[int, list[Decision]]:
        """The decisions about each person, whichever of their records they name."""
        own = defaultdict(list)
        for decision in decisions:
            if decision.student is not None:
                own[self.person(self.students[decision.student]).key].append(decision)
        return own

    def holders(self, kind: str, value: str) -> list[Student]:
        """Those with the identifier as it is or, failing that, but for its leading zeros."""
        value = value.strip().casefold()
        keys = [(own, value) for own in _SEARCHED[kind]]
        keys += [(f"{own} unpadded", value.lstrip("0")) for own in _SEARCHED[kind] if value.isdigit()]
        return self._distinct(next((self._index[key] for key in keys if key in self._index), []))

    def named(self, name: str) -> list[Student]:
        found = self._index.get(("name", name_key(name)), []) if name_key(name) else []
        return self._distinct(sorted(found, key=lambda student: student.merged_into is not None))

    def match(self, identifiers: Mapping[str, str], name: str = "") -> Student:
        """The one student who fits. A name serves only where there is no identifier."""
        fits = [found for kind, value in identifiers.items() if (found := self.holders(kind, value))]
        if not identifiers or (not fits and set(identifiers) == {"any"}):
            fits = [found for found in [self.named(identifiers.get("any", name))] if found]
        who = ", ".join(dict.fromkeys(filter(None, [*identifiers.values(), name])))
        if not fits:
            near = "".join(f" It may be {student}." for student in self.named(name)[:3])
            raise NoMatch(f"{who} is not on the roster.{near}" if who else "It names no student.")
        common = [one for one in fits[0] if all(self.person(one) in map(self.person, fit) for fit in fits)]
        if len(common) != 1:
            people = self._distinct(student for fit in fits for student in fit)
            raise Ambiguous(f"{who} could be {' or '.join(map(str, people[:5]))}.")
        # A slip of one digit can turn an id into a classmate's.
        if (namesakes := self.named(name)) and self.person(common[0]) not in map(self.person, namesakes):
            raise NoMatch(f"{who} has the id of {common[0]} but the name of {namesakes[0]}.")
        return common[0]

    def find(self, text: str) -> Student:
        """The student whom the instructor means by an id, a login, an email or a name."""
        try:
            return self.person(self.match({"any": text}))
        except Ambiguous as error:
            raise Ambiguous(f"{error} Give the id.") from None
        except NoMatch as error:
            near = nearest(text, [value for each in self.students.values() for value in (each.id, each.name)])
            raise NoMatch(f"{error} Did you mean {near!r}?" if near else str(error)) from None

    def _distinct(self, students: Iterable[Student]) -> list[Student]:
        last_first = {self.person(student).key: student for student in reversed(list(students))}
        return list(reversed(last_first.values()))
