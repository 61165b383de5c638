"""The course's staff. An instructor may do everything, and a marker may only mark."""

from autograder.course import links
from autograder.course.course import Course
from autograder.errors import AutograderError, suggest
from autograder.record import staff
from autograder.record.staff import Role, Staff

MAX_NAME = 80


def members(course: Course) -> list[Staff]:
    """Oldest first. There is always an instructor among them."""
    staff.first_instructor(course.record)
    return staff.load(course.record)


def find(course: Course, name: str) -> Staff:
    if member := _named(course, name):
        return member
    names = [each.name for each in members(course)]
    raise AutograderError(
        f"Nobody on the staff is {name!r}. {suggest(name, names)} To add them, give a role."
    )


def add(course: Course, name: str, role: Role = Role.MARKER) -> Staff:
    with course.record.transaction():
        return staff.add(course.record, _unused(course, name), role)


def with_role(course: Course, name: str, role: Role) -> Staff:
    """The person of that name with that role, who is added if they are new."""
    member = _named(course, name)
    return change(course, member, role=role) if member else add(course, name, role)


def change(course: Course, member: Staff, *, name: str | None = None, role: Role | None = None) -> Staff:
    """Their earlier decisions keep the name under which they were made."""
    with course.record.transaction():
        name = member.name if name is None else _unused(course, name, member)
        if role is Role.MARKER:
            _keep_an_instructor(course, member)
        staff.save(course.record, changed := member._replace(name=name, role=role or member.role))
    links.write_instructor_link(course)
    return changed


def renew_link(course: Course, member: Staff) -> Staff:
    """Their old link stops working at once, also where it is signed in."""
    links.revoke(course, member)
    links.write_instructor_link(course)
    return find(course, member.name)


def remove(course: Course, member: Staff) -> None:
    """Their link stops working, and their decisions stand."""
    with course.record.transaction():
        _keep_an_instructor(course, member)
        staff.remove(course.record, member)
    links.write_instructor_link(course)


def _named(course: Course, name: str) -> Staff | None:
    return next((each for each in members(course) if each.name.casefold() == _tidy(name).casefold()), None)


def _tidy(name: str) -> str:
    return " ".join(name.split())


def _unused(course: Course, name: str, owner: Staff | None = None) -> str:
    if not 0 < len(name := _tidy(name)) <= MAX_NAME:
        raise AutograderError(f"Give a name of at most {MAX_NAME} characters.")
    if (other := _named(course, name)) and not (owner and owner.key == other.key):
        raise AutograderError(f"{name} is on the staff already. Choose a name that tells the two apart.")
    return name


def _keep_an_instructor(course: Course, leaving: Staff) -> None:
    if not any(each.role is Role.INSTRUCTOR and each.key != leaving.key for each in members(course)):
        raise AutograderError(f"{leaving.name} is the only instructor. Add another first.")
