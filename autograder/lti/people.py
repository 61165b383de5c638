"""Brings the class up to date from the LMS's roster, and says whom a launch signs in."""

from contextlib import suppress

from autograder.course.course import Course
from autograder.lti import matching
from autograder.lti.calls import LmsError
from autograder.lti.launches import LaunchRefused
from autograder.lti.messages import Launch
from autograder.lti.services import Services
from autograder.lti.tool import Tool
from autograder.record import lms, staff, students
from autograder.record.database import Record
from autograder.record.lms import LmsCourse, LmsRole, Member
from autograder.record.staff import Role, Staff
from autograder.record.students import Standing, Student

STAFF_ROLES = LmsRole.TEACHER, LmsRole.ASSISTANT
_NO_SHEET = "A test student, or a teacher who is viewing as a student, gets no sheet."


def fetch_roster(tool: Tool, lms_course: LmsCourse) -> None:
    """Add those who are new. Nobody leaves by it, since an LMS may send a short list without saying so."""
    record = tool.record
    try:
        people = {
            each.user_id: each for each in Services(tool, lms_course).roster() if each.status == "Active"
        }
    except LmsError as error:
        lms.change_course(record, lms_course.key, roster_fault=str(error))
        raise
    with record.transaction():
        before = lms.members(record, lms_course.key)
        after = {user: member._replace(listed_as=None) for user, member in before.items()}
        for user, person in people.items():
            after[user] = _updated(before.get(user), person.as_member(lms_course.key))._replace(
                listed_as=person.role
            )
        changed = [member for user, member in after.items() if member != before.get(user)]
        lms.put_members(record, changed)
        for member in changed:
            if member.listed_as is LmsRole.STUDENT and member.student and not before[member.user].listed_as:
                set_standing(tool.course, member.student, Standing.ENROLLED)
        _sign_out(record, {each.staff for each in changed if not each.listed_as})
        matching.match(tool.course, lms_course, (after[u] for u in people if matching.is_unmatched(after[u])))
        lms.note_roster(record, lms_course.key)


def _sign_out(record: Record, gone: set[int | None]) -> None:
    """Staff whom the roster no longer lists must come through the LMS again. The first instructor's link stays."""
    for member in staff.load(record):
        if member.key in gone and member != staff.first_instructor(record):
            staff.renew_token(record, member)


def unlisted(course: Course, lms_courses: list[LmsCourse]) -> list[Student]:
    """Those in the class whom no roster of the LMS lists as students."""
    members = (member for each in lms_courses for member in lms.members(course.record, each.key).values())
    listed = {member.student for member in members if member.listed_as is LmsRole.STUDENT}
    is_known = any(each.roster_at for each in lms_courses)
    return [student for student in course.students() if is_known and student.key not in listed]


def set_standing(course: Course, key: int, standing: Standing) -> None:
    student = students.person(course.record, key)
    if student.standing != standing:
        student.standing = standing
        students.save(course.record, student)
        matching.note_change(course, [student])


def sign_in(tool: Tool, lms_course: LmsCourse, launch: Launch) -> Student | Staff:
    if launch.role in STAFF_ROLES:
        return _staff(tool, lms_course, launch)
    if launch.role is LmsRole.STUDENT:
        return _student(tool, lms_course, launch)
    is_test = launch.role is LmsRole.TEST_STUDENT
    raise LaunchRefused(_NO_SHEET if is_test else "Only the course's students and teachers can open this.")


def _student(tool: Tool, lms_course: LmsCourse, launch: Launch) -> Student:
    record = tool.record
    member = lms.member(record, lms_course.key, launch.user_id)
    if member is None or member.student is None:
        with record.transaction():
            member = _launching(tool, lms_course, launch)
            if member.listed_as in STAFF_ROLES or member.staff in [each.key for each in staff.load(record)]:
                raise LaunchRefused(_NO_SHEET)
            lms.put_members(record, [member := member._replace(staff=None, staff_role="")])
            matching.match(tool.course, lms_course, [member] * (member.student is None))
        member = lms.member(record, lms_course.key, launch.user_id)
    if member is None or member.student is None:
        raise LaunchRefused("Your instructor must first confirm who you are on the roster. Please tell them.")
    student = students.person(record, member.student)
    if student.standing == Standing.LEFT:
        raise LaunchRefused("You are no longer on this course's roster. Please tell your instructor.")
    return student


def _staff(tool: Tool, lms_course: LmsCourse, launch: Launch) -> Staff:
    """Moodle calls a non-editing teacher an instructor in a launch, and a student in the roster.

    So an instructor is one whom both call a teacher, and anyone else who teaches is a marker.
    """
    record = tool.record
    if lms_course.roster_url and _launching(tool, lms_course, launch).listed_as is not launch.role:
        with suppress(LmsError):
            fetch_roster(tool, lms_course)
    with record.transaction():
        member = _launching(tool, lms_course, launch)
        is_listed = member.listed_as is LmsRole.TEACHER or not lms_course.roster_url
        role = Role.INSTRUCTOR if launch.role is LmsRole.TEACHER and is_listed else Role.MARKER
        if member.staff is None:
            if member.student:
                set_standing(tool.course, member.student, Standing.LEFT)
            name = member.name or member.identifiers.get("email") or f"LMS user {member.user}"
            member = member._replace(staff=staff.add(record, name, role).key, student=None)
        found = next((each for each in staff.load(record) if each.key == member.staff), None)
        if found is None:
            raise LaunchRefused("You were removed from this course's staff. Ask its instructor for a link.")
        if role != member.staff_role:  # Otherwise a role that the instructor gave here stays.
            staff.save(record, found := found._replace(role=role))
            lms.put_members(record, [member._replace(staff_role=role)])
    return found


def _launching(tool: Tool, lms_course: LmsCourse, launch: Launch) -> Member:
    known = lms.member(tool.record, lms_course.key, launch.user_id)
    return _updated(known, launch.person.as_member(lms_course.key))


def _updated(known: Member | None, told: Member) -> Member:
    if known is None:
        return told
    return known._replace(
        name=told.name or known.name,
        sort_name=told.sort_name or known.sort_name,
        identifiers=known.identifiers | told.identifiers,
    )
