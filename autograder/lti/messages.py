"""What an LMS says about a launch, a person, a column and a grade, in the standard's own names."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from autograder.record.lms import LmsRole, Member

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINK_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
VERSION = "1.3.0"
OPEN_LINK, CHOOSE_LINK = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"

READ_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
READ_COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
READ_RESULTS = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
SEND_SCORES = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
SCOPES = READ_ROSTER, READ_COLUMNS, READ_RESULTS, SEND_SCORES

_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# The first that a person has counts, since an assistant is an instructor too. Roles in the institution
# give nothing: who teaches one course may be a student in this one.
_ROLES = {
    "http://purl.imsglobal.org/vocab/lti/system/person#TestUser": LmsRole.TEST_STUDENT,
    f"{_IN_COURSE}/Instructor#TeachingAssistant": LmsRole.ASSISTANT,
    f"{_IN_COURSE}/Instructor#Grader": LmsRole.ASSISTANT,
    f"{_IN_COURSE}#TeachingAssistant": LmsRole.ASSISTANT,
    f"{_IN_COURSE}#Instructor": LmsRole.TEACHER,
    f"{_IN_COURSE}#Learner": LmsRole.STUDENT,
}


class Message(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True, defer_build=True)


class Person(Message):
    """As a roster lists them."""

    user_id: str = Field(min_length=1)
    roles: list[str] = []
    status: str = "Active"
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None
    lis_person_sourcedid: str | None = None
    ext_user_username: str | None = None
    """Only Moodle has it."""

    @property
    def role(self) -> LmsRole:
        """Moodle's rosters have the short forms."""
        own = {role if ":" in role else f"{_IN_COURSE}#{role}" for role in self.roles}
        return next((role for name, role in _ROLES.items() if name in own), LmsRole.OTHER)

    def as_member(self, lms_course: int) -> Member:
        given, family, name = map(_tidy, (self.given_name, self.family_name, self.name))
        name = name or _tidy(f"{given} {family}")
        found = {"id": self.lis_person_sourcedid, "email": self.email, "login": self.ext_user_username}
        identifiers = {kind: _tidy(value) for kind, value in found.items() if _tidy(value)}
        sort_name = f"{family}, {given}" if given and family else name
        return Member(lms_course, self.user_id, name, sort_name, identifiers)


class Context(Message):
    id: str = Field(min_length=1)
    title: str | None = None


class RosterPage(Message):
    context: Context
    members: list[Person]


class Column(Message):
    id: str
    tag: str | None = None


class Result(Message):
    user: str = Field(validation_alias="userId")
    points: float | None = Field(None, validation_alias="resultScore")
    max_points: float | None = Field(None, validation_alias="resultMaximum")


class GradeService(Message):
    scope: list[str] = []
    lineitems: str | None = None
    lineitem: str | None = None


class RosterService(Message):
    context_memberships_url: str = ""


class DeepLinkSettings(Message):
    deep_link_return_url: str = ""
    data: Any = None


class Launch(Person):
    """The claims of a launch's token."""

    user_id: str = Field(min_length=1, validation_alias="sub")
    roles: list[str] = Field(validation_alias=f"{CLAIM}roles")
    kind: str = Field(validation_alias=f"{CLAIM}message_type")
    version: str = Field(validation_alias=f"{CLAIM}version")
    deployment: str = Field(min_length=1, validation_alias=f"{CLAIM}deployment_id")
    context: Context = Field(validation_alias=f"{CLAIM}context")
    custom: dict[str, Any] = Field({}, validation_alias=f"{CLAIM}custom")
    lis: dict[str, Any] = Field({}, validation_alias=f"{CLAIM}lis")
    ext: dict[str, Any] = Field({}, validation_alias=f"{CLAIM}ext")
    deep_link: DeepLinkSettings | None = Field(
        None, validation_alias=f"{DEEP_LINK_CLAIM}deep_linking_settings"
    )
    grades: GradeService | None = Field(
        None, validation_alias="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
    )
    roster: RosterService | None = Field(
        None, validation_alias="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
    )

    @property
    def person(self) -> Person:
        """Canvas leaves a variable's name where it has no value."""
        id, login = str(self.lis.get("person_sourcedid") or ""), str(self.ext.get("user_username") or "")
        return self.model_copy(
            update={"lis_person_sourcedid": "" if id.startswith("$") else id, "ext_user_username": login}
        )

    @property
    def assessment(self) -> str:
        """The `link_name` of the assessment that the link is for, or nothing."""
        return str(self.custom.get("assessment") or "")


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split())
