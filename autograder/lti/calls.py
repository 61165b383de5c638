"""Every request to an LMS. It goes only to that LMS's own servers, follows no redirect, and has limits."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import requests
from pydantic import TypeAdapter, ValidationError

from autograder.errors import AutograderError

Shape = TypeVar("Shape")

TIMEOUT_SECONDS = 20
MAX_REPLY_BYTES = 20_000_000
MAX_PAGES = 1000
# Strict, so that no two parsers can disagree about the host.
_ADDRESS = re.compile(r"(https?)://([a-z0-9.-]+)(?::([0-9]{1,5}))?([/?][!-~]*)?", re.ASCII | re.IGNORECASE)
_THIS_COMPUTER = "localhost", "127.0.0.1"


class LmsError(AutograderError):
    """The LMS refused, or answered with something that can't be used."""


class Outage(LmsError):
    """It is not about this request, so others would fail too, and later it may work."""


class Unauthorized(Outage):
    """The LMS does not accept the access token."""


class Reply(NamedTuple):
    content: bytes
    next_page: str

    def read(self, shape: TypeAdapter[Shape]) -> Shape:
        try:
            return shape.validate_json(self.content)
        except ValidationError as error:
            raise LmsError(f"The LMS's reply is not as LTI prescribes: {first_fault(error)}.") from None


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc']))} ({fault['msg']})".strip()


def origin(url: str) -> str:
    """As in https://lms.example.edu. Nothing, if it is no plain address."""
    if not (found := _ADDRESS.fullmatch(url)):
        return ""
    scheme, host, port = found[1].lower(), found[2].lower(), found[3]
    is_usual = port in (None, "443" if scheme == "https" else "80")
    return f"{scheme}://{host}" if is_usual else f"{scheme}://{host}:{port}"


def is_local(url: str) -> bool:
    return urlsplit(origin(url)).hostname in _THIS_COMPUTER


def call(method: str, url: str, servers: Collection[str], **request: Any) -> Reply:
    if not origin(url) or origin(url) not in servers:
        raise LmsError(f"{url[:200]} was not called, since it is on none of the registered LMS's servers.")
    ends, content = monotonic() + 3 * TIMEOUT_SECONDS, bytearray()
    try:
        with requests.request(
            method, url, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True, **request
        ) as response:
            for chunk in response.iter_content(2**16):
                content += chunk
                if len(content) > MAX_REPLY_BYTES or monotonic() > ends:
                    raise Outage(f"The reply of {origin(url)} is too long or too slow.")
    except requests.Timeout:
        raise Outage(f"{origin(url)} did not answer within {TIMEOUT_SECONDS} seconds.") from None
    except requests.exceptions.SSLError:
        raise Outage(f"The certificate of {origin(url)} could not be verified.") from None
    except requests.RequestException:
        raise Outage(f"{origin(url)} could not be reached.") from None
    if (status := response.status_code) >= 300:
        is_passing = status >= 500 or status in (408, 429) or b"Rate Limit Exceeded" in content
        kind = Unauthorized if status == 401 else Outage if is_passing else LmsError
        why = _explanation(bytes(content)) or response.reason or ""
        raise kind(f"The LMS answered {status}: {why.partition('{')[0][:300]}")  # Moodle appends the request.
    return Reply(bytes(content), response.links.get("next", {}).get("url", ""))


def _explanation(content: bytes) -> str:
    """The words of an error in JSON. A page of HTML says nothing that fits on a line."""
    with suppress(ValidationError):
        return " ".join(_sentences(TypeAdapter(Any).validate_json(content)))
    return ""


def _sentences(data: object) -> Iterator[str]:
    for name, value in data.items() if isinstance(data, dict) else ():
        if isinstance(value, str) and name in ("message", "reason", "error", "error_description"):
            yield value
        for inner in value if isinstance(value, list) else [value]:
            yield from _sentences(inner)
