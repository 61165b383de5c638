"""The settings of course.toml and of an assessment's file."""

from datetime import date, datetime, time
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationInfo,
    field_validator,
    model_validator,
)

from autograder.errors import suggest

if TYPE_CHECKING:
    from autograder.marking import MarkingOptions

MAX_PROBLEMS = 200


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        from zoneinfo import available_timezones

        raise ValueError(
            f"{name!r} is no time zone. {suggest(name, sorted(available_timezones()))}"
        ) from None
    return name


def _read_time(value: Any, day_at: time) -> Any:
    if isinstance(value, str):
        try:
            value = date.fromisoformat(value) if len(value) <= 10 else datetime.fromisoformat(value)
        except ValueError:
            raise ValueError(f"{value!r} is no time. Write it as 2027-03-14 23:59:00.") from None
    if isinstance(value, date) and not 1970 < value.year < 9000:
        raise ValueError(f"The year {value.year} can't be meant.")
    return datetime.combine(value, day_at) if type(value) is date else value


def read_deadline(value: Any) -> Any:
    """A day alone means its end."""
    return _read_time(value, time(23, 59, 59))


def _table_name(value: Any) -> Any:
    name = value.casefold() if isinstance(value, str) else value
    return "chi2" if name in ("χ²", "χ2", "chisq", "chi-square", "chi-squared") else name


def _tries(value: Any) -> int | str:
    if type(value) is int and value >= 1:
        return value
    if str(value).casefold() != "unlimited":
        raise ValueError('Give a number of tries, such as 3, or "unlimited".')
    return "unlimited"


_lower = BeforeValidator(lambda value: value.casefold() if isinstance(value, str) else value)
_as_table = BeforeValidator(lambda value: {"id": value} if isinstance(value, str) else value)
_as_list = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)

Start = Annotated[datetime, BeforeValidator(lambda value: _read_time(value, time.min))]
End = Annotated[datetime, BeforeValidator(read_deadline)]
Paper = Annotated[Literal["letter", "a4"], _lower]
Paths = Annotated[list[str], _as_list, Field(max_length=20)]
Tables = Annotated[list[Annotated[Literal["z", "t", "chi2", "f"], BeforeValidator(_table_name)]], _as_list]
Points = Annotated[float, Field(ge=0, le=10**6)]
Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class MailSettings(Settings):
    host: str
    port: int = Field(587, ge=1, le=65535)
    security: Annotated[Literal["starttls", "tls"], _lower] | None = None
    """Unset, it is tls on port 465 and starttls on any other."""
    ca_file: str = ""
    sender: str
    user: str = ""
    pause: float = Field(0, ge=0, le=3600)
    address: str = ""
    """A pattern such as {login}@example.edu, for students without an email."""


class CategorySettings(Settings):
    name: str = Field(min_length=1)
    weight: float = Field(ge=0, le=10**6)
    assessments: list[str] = Field(min_length=1)
    """Their names, in which * stands for anything."""
    drop_lowest: int = Field(0, ge=0)


def _named_apart(categories: list[CategorySettings]) -> list[CategorySettings]:
    columns = ["student", "percent", "letter", *(category.name.casefold() for category in categories)]
    if twice := next((name for name in columns if columns.count(name) > 1), None):
        raise ValueError(f"The term's table would have two columns named {twice!r}. Rename that category.")
    return categories


class CourseSettings(Settings):
    title: str = ""
    paper: Paper = "letter"
    logo: str = ""
    timezone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    dates: Annotated[Literal["day-first", "month-first"], _lower] | None = None
    practice: list[str] = []
    mail: MailSettings | None = None
    letters: dict[str, Annotated[float, Field(ge=0, le=1000)]] = {}
    """The least percentage that earns each."""
    category: Annotated[list[CategorySettings], AfterValidator(_named_apart)] = []


class RubricSettings(Settings):
    points: float = Field(gt=0, le=10**6)
    text: str = Field(min_length=1)


class StepSettings(Settings):
    """With `ask`, it is a written part that the assessment adds to the problem."""

    points: Points | None = None
    bonus: bool | None = None
    """Unset, it is as the problem's."""
    ask: str = ""
    answer: str = ""
    rubric: list[RubricSettings] = []
    choices: int | None = Field(None, ge=2, le=8)
    decimals: int | None = None
    sigfigs: int | None = None
    atol: float | None = None
    rtol: float | None = None

    @model_validator(mode="after")
    def _written_or_not(self) -> Self:
        if (self.answer or self.rubric) and not self.ask.strip():
            raise ValueError('Only a part that you add takes an answer or a rubric. Give its ask = "…".')
        if self.ask and (self.choices or self.tolerance):
            raise ValueError("A part that you add is marked by a person, so it has no choices or tolerance.")
        return self

    @property
    def tolerance(self) -> dict[str, Any]:
        tolerances = {name: getattr(self, name) for name in ("decimals", "sigfigs", "atol", "rtol")}
        return {name: value for name, value in tolerances.items() if value is not None}


class ProblemSettings(Settings):
    """One problem, or a pool from which each sheet picks some."""

    id: str | None = None
    name: str | None = Field(None, pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,59}$")
    points: Points | None = None
    given: dict[str, Any] | None = None
    choices: int | None = Field(None, ge=2, le=8)
    bonus: bool = False
    omit: list[str] = []
    steps: dict[str, StepSettings] = {}
    pool: list[Annotated["ProblemSettings", _as_table]] | None = Field(None, min_length=1)
    pick: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _one_or_a_pool(self) -> Self:
        if self.pool is None and (self.id is None or self.pick is not None):
            raise ValueError('Give a problem as id = "…", or a pool as pick = 2 and pool = ["…", "…", "…"].')
        if self.pool is not None:
            if own := self.model_fields_set & {"id", "name", "given", "steps", "omit"}:
                raise ValueError(
                    f"A pool has no {min(own)}. Set it on a member: {{ id = …, {min(own)} = … }}."
                )
            if any(member.pool for member in self.pool):
                raise ValueError("A pool can't hold another pool.")
            if (self.pick or 1) > len(self.pool):
                raise ValueError(f"pick is {self.pick}, but the pool has only {len(self.pool)}. Lower it.")
        return self


class AssessmentSettings(Settings):
    title: str = Field(min_length=1)
    instructions: str = ""
    paper: Paper | None = None
    logo: str | None = None
    cover_page: bool = False
    formula_sheet: str = ""
    tables: Tables = []
    append: Paths = []
    versions: int | None = Field(None, ge=1, le=26)
    shuffle: bool = False
    follow_through: Share = 1
    all_or_nothing: bool = False
    negative_marks: Share = 0
    online: bool | None = None
    """Whether students answer on the server. Unset, they do if there is an opening time, or attempts."""
    photos: bool = True
    opens: Start | None = None
    deadline: End | None = None
    time_limit: int | None = Field(None, ge=1, le=10**5)
    late_penalty: Share = 0
    attempts: Annotated[int | Literal["unlimited"] | None, PlainValidator(_tries)] = None
    attempt_penalty: Share = 0
    new_numbers: bool = False
    regrade_deadline: End | None = None
    problem: list[ProblemSettings] = Field(min_length=1, max_length=MAX_PROBLEMS)

    @field_validator("attempt_penalty", "new_numbers")
    @classmethod
    def _fits_attempts(cls, value: Any, info: ValidationInfo) -> Any:
        if value and not info.data.get("attempts", True):
            raise ValueError('It needs attempts, such as attempts = 3 or attempts = "unlimited".')
        if value and info.field_name == "new_numbers" and info.data.get("versions"):
            raise ValueError("It needs a sheet for each student. Take out versions.")
        return value

    @property
    def is_online(self) -> bool:
        return bool(self.opens or self.attempts) if self.online is None else self.online

    @property
    def marking(self) -> "MarkingOptions":
        from autograder.authoring import exact
        from autograder.marking import MarkingOptions

        return MarkingOptions(exact(self.follow_through), self.all_or_nothing, exact(self.negative_marks))
