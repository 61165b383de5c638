"""Which of the LMS's courses this one is. Any teacher there can launch, so the instructor must confirm it."""

from autograder.lti.calls import origin
from autograder.lti.launches import LaunchRefused
from autograder.lti.messages import GradeService, Launch, RosterService
from autograder.lti.tool import Tool
from autograder.record import lms, lms_scores
from autograder.record.lms import LmsCourse, LmsRole, Platform


def launched_from(tool: Tool, platform: Platform, launch: Launch) -> LmsCourse:
    """The confirmed course of the launch. If there is none, a teacher's launch asks for confirmation."""
    grades, roster = launch.grades or GradeService(), launch.roster or RosterService()
    member = launch.person.as_member(0)
    offered = roster.context_memberships_url, grades.lineitems or ""
    roster_url, columns_url = (url if tool.is_safe(url) else "" for url in offered)
    told = LmsCourse(
        platform.key,
        launch.deployment,
        launch.context.id,
        launch.context.title or launch.context.id,
        ", ".join(filter(None, [member.name, member.identifiers.get("email")])),
        roster_url,
        columns_url,
        " ".join(sorted(grades.scope)),
    )
    if known := next((each for each in confirmed(tool) if each[:3] == told[:3]), None):
        return _learn(tool, platform, known, told, launch)
    if launch.role is not LmsRole.TEACHER:
        raise LaunchRefused("Your course is not connected to this server. Please tell your instructor.")
    with tool.record.transaction():
        if told[:3] not in [each[:3] for each in confirmed(tool)]:
            lms.add_course(tool.record, told)
    raise LaunchRefused(
        f"{told.title} is not connected yet. If this server is yours, open your own link to it, go to its "
        f"LMS page, and confirm the course with the code {code(tool, told)}. Then try this again."
    )


def confirmed(tool: Tool) -> list[LmsCourse]:
    return [each for each in lms.courses(tool.record) if each.confirmed]


def code(tool: Tool, course: LmsCourse) -> str:
    """Shown in the LMS and to the instructor, since two courses can have one title."""
    return tool.record.keyed_hash("lti course", *course[:3])[:3].hex().upper()


def servers(platform: Platform, course: LmsCourse) -> set[str]:
    """All that may be called for the course: those of the registration, and those that were confirmed."""
    urls = platform.site, platform.token_url, course.roster_url, course.columns_url
    return set(map(origin, filter(None, urls)))


def _learn(tool: Tool, platform: Platform, known: LmsCourse, told: LmsCourse, launch: Launch) -> LmsCourse:
    """An administrator may turn a service on later, and a link's launch names its column."""
    allowed = servers(platform, known)
    urls = {name: getattr(told, name) for name in ("roster_url", "columns_url")}
    news = {name: url for name, url in urls.items() if origin(url) in allowed}
    news |= {"title": told.title, "scopes": told.scopes or known.scopes}
    if (updated := known._replace(**news)) != known:
        lms.change_course(tool.record, known.key, **news)
    if launch.assessment and launch.grades and launch.grades.lineitem:
        lms_scores.note_launched_column(tool.record, known.key, launch.grades.lineitem, launch.assessment)
    return updated
