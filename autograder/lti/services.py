"""What the tool asks of one confirmed course: its roster, its columns, and its grades."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from time import monotonic
from typing import Any
from urllib.parse import urlencode, urlsplit

from pydantic import Field, TypeAdapter

from autograder.lti import canvas, messages
from autograder.lti.calls import MAX_PAGES, LmsError, Outage, Reply, Unauthorized, call
from autograder.lti.courses import servers
from autograder.lti.messages import Column, Message, Person, Result, RosterPage
from autograder.lti.tool import Tool
from autograder.record import lms
from autograder.record.lms import LmsCourse, Platform


class _Token(Message):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float = 3600


_ROSTER, _COLUMNS, _RESULTS = TypeAdapter(RosterPage), TypeAdapter(list[Column]), TypeAdapter(list[Result])
# By the whole registration, since all hosted Canvas sites have one issuer.
_tokens: dict[tuple[Platform, str], tuple[str, float]] = {}


class Services:
    def __init__(self, tool: Tool, course: LmsCourse) -> None:
        self.tool, self.course, self.platform = tool, course, lms.platforms(tool.record)[course.platform]
        self.reads_results = messages.READ_RESULTS in course.scopes.split()
        self._servers = servers(self.platform, course)

    def roster(self) -> list[Person]:
        """All of it, or an error."""
        if not self.course.roster_url:
            raise LmsError(
                "The LMS has not offered a roster yet. Add an assessment to the course there, and open its link. "
                "If that does not help, ask the administrator to turn on Names and Roles."
            )
        kind = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        pages = [
            each.read(_ROSTER) for each in self._pages(self.course.roster_url, messages.READ_ROSTER, kind)
        ]
        if any(page.context.id != self.course.context for page in pages):
            raise LmsError("The LMS sent the roster of another course.")
        return [person for page in pages for person in page.members]

    def columns(self) -> list[Column]:
        """Those of the tool's own links."""
        if not self.course.columns_url:
            raise LmsError(
                "The LMS takes no grades. Its administrator can turn on Assignment and Grade Services."
            )
        kind = "application/vnd.ims.lis.v2.lineitemcontainer+json"
        pages = self._pages(self.course.columns_url, messages.READ_COLUMNS, kind)
        return [column for page in pages for column in page.read(_COLUMNS)]

    def result(self, column: str, user: str) -> Result | None:
        """The grade that the LMS has, if it has one and lets the tool read it."""
        if not self.reads_results:
            return None
        kind = "application/vnd.ims.lis.v2.resultcontainer+json"
        pages = self._pages(_below(column, "results", user_id=user), messages.READ_RESULTS, kind)
        found = (result for page in pages for result in page.read(_RESULTS))
        return next((each for each in found if each.user == user and each.points is not None), None)

    def send_score(
        self, column: str, user: str, points: float, max_points: float, *, tentative: bool = False
    ) -> None:
        """The LMS scales it to the column. A score without a number, or not fully graded, would erase a grade."""
        scale = canvas.TENTATIVE_SCALE if tentative else 1
        score = {
            "userId": user,
            "scoreGiven": points * scale,
            "scoreMaximum": max_points * scale,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds"),
            **canvas.extension(tentative=tentative),
        }
        headers = {"Content-Type": "application/vnd.ims.lis.v1.score+json"}
        self._call("POST", _below(column, "scores"), messages.SEND_SCORES, headers, json=score)

    def _pages(self, url: str, scope: str, kind: str) -> Iterator[Reply]:
        seen: set[str] = set()
        while url:
            if url in seen or len(seen) == MAX_PAGES:
                raise LmsError("The pages of the LMS's list have no end.")
            seen.add(url)
            yield (reply := self._call("GET", url, scope, {"Accept": kind}))
            url = reply.next_page

    def _call(self, method: str, url: str, scope: str, headers: dict[str, str], **body: Any) -> Reply:
        def using(token: str) -> Reply:
            return call(
                method, url, self._servers, headers=headers | {"Authorization": f"Bearer {token}"}, **body
            )

        token, expires = _tokens.get((self.platform, scope), ("", 0))
        if token and expires > monotonic():
            with suppress(Unauthorized):
                return using(token)
        return using(self._new_token(scope))

    def _new_token(self, scope: str) -> str:
        id, audience = self.platform.client_id, self.platform.token_audience
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self.tool.sign(
                {"iss": id, "sub": id, "aud": audience, "jti": secrets.token_hex(16)}, seconds=300
            ),
            "scope": scope,
        }
        try:
            token = call("POST", self.platform.token_url, self._servers, data=form).read(TypeAdapter(_Token))
        except LmsError as error:
            raise Outage(f"The tool could not sign in to the LMS. {error}") from None
        _tokens[self.platform, scope] = token.access_token, monotonic() + token.expires_in - 60
        return token.access_token


def _below(column: str, name: str, **more: str) -> str:
    """Moodle's address of a column has a query."""
    parts = urlsplit(column)
    query = "&".join(filter(None, [parts.query, urlencode(more)]))
    return parts._replace(path=f"{parts.path.rstrip('/')}/{name}", query=query).geturl()
