"""The two steps of a launch: sending the browser to the LMS, and checking the token that comes back.

A login stores nothing, since anyone can ask for one. Its state is signed, and its nonce follows from that.
"""

import hmac
import re
import secrets
from collections.abc import Mapping
from functools import cache
from threading import Lock
from time import monotonic, time
from typing import Any, NamedTuple
from urllib.parse import urlencode

import jwt
from pydantic import TypeAdapter, ValidationError

from autograder.errors import AutograderError
from autograder.lti.calls import LmsError, call, first_fault, origin
from autograder.lti.messages import CHOOSE_LINK, OPEN_LINK, VERSION, Launch, Message
from autograder.lti.tool import ALGORITHM, Tool
from autograder.record import lms
from autograder.record.lms import Platform

LOGIN_SECONDS = 600
AGAIN = "Go back to your course, reload its page, and open the link again."
_CLOCK_SECONDS = 60
_KEYS_LAST_SECONDS, _KEYS_PAUSE_SECONDS = 3600, 10
_STATE = re.compile(r"([0-9]{1,12})-([0-9]{1,12})-([0-9a-f]{24})-[0-9a-f]{32}")
_FAULTS: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: "Its signature is not the LMS's.",
    jwt.InvalidAlgorithmError: f"It is not signed with {ALGORITHM}.",
    jwt.InvalidIssuerError: "It comes from another LMS.",
    jwt.InvalidAudienceError: "It is meant for another tool.",
    jwt.ExpiredSignatureError: "It has expired.",
    jwt.ImmatureSignatureError: "It is dated in the future, so the LMS's clock or this server's is wrong.",
}


class LaunchRefused(AutograderError):
    """Anyone may read the message."""


class Login(NamedTuple):
    platform: Platform
    expires: int
    id: str


def platform_asking(tool: Tool, asked: Mapping[str, str]) -> Platform:
    """Blackboard may leave the client id out."""
    for platform in reversed(lms.platforms(tool.record).values()):
        if platform.issuer == asked.get("iss") and asked.get("client_id") in (None, "", platform.client_id):
            return platform
    raise LaunchRefused("This LMS is not registered with this course.")


def begin(tool: Tool, platform: Platform, asked: Mapping[str, str]) -> tuple[Login, str]:
    """The login, and the address at which the LMS goes on with it."""
    login = Login(platform, int(time()) + LOGIN_SECONDS, secrets.token_hex(12))
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": tool.launch_url,
        "state": _state(tool, login),
        "nonce": _nonce(tool, login),
    } | {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    return login, f"{platform.login_url}{'&' if '?' in platform.login_url else '?'}{urlencode(query)}"


def resume(tool: Tool, state: str) -> Login:
    if (found := _STATE.fullmatch(state)) and (platform := lms.platforms(tool.record).get(int(found[1]))):
        login = Login(platform, int(found[2]), found[3])
        if hmac.compare_digest(state, _state(tool, login)):
            return login
    raise _refused("It did not start here.")


def verify(tool: Tool, login: Login, token: str, *, same_browser: bool) -> Launch:
    """What the LMS says, if it answers this login, and for the first time.

    `same_browser` says whether the login's cookie came with it. Choosing a link signs nobody in and so needs
    none, which lets it work in a frame.
    """
    if login.expires < (now := time()):
        raise _refused("It has expired.")
    claims = _claims(login.platform, token)
    if claims["nonce"] != _nonce(tool, login):
        raise _refused("It answers another login.")
    try:
        launch = Launch.model_validate(claims)
    except ValidationError as error:
        raise _refused(f"It lacks something: {first_fault(error)}.") from None
    if launch.version != VERSION or launch.kind not in (OPEN_LINK, CHOOSE_LINK):
        raise _refused("It is of a kind that this tool does not take.")
    if not lms.use_nonce(tool.record, claims["nonce"], login.expires + _CLOCK_SECONDS, now):
        raise _refused("It has been used before.")
    if launch.kind == OPEN_LINK and not same_browser:
        raise _refused("It started in another browser, or this one keeps no cookies.")
    return launch


def _claims(platform: Platform, token: str) -> dict[str, Any]:
    try:
        claims: dict[str, Any] = jwt.decode(
            token,
            _keys_of(platform).find(jwt.get_unverified_header(token).get("kid")),
            [ALGORITHM],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=_CLOCK_SECONDS,
            options={"require": ["exp", "iat", "nonce"]},
        )
    except jwt.PyJWTError as error:
        raise _refused(_FAULTS.get(type(error), "Its token is damaged or incomplete.")) from None
    is_shared = isinstance(claims["aud"], list) and len(claims["aud"]) > 1
    if claims.get("azp", None if is_shared else platform.client_id) != platform.client_id:
        raise _refused(_FAULTS[jwt.InvalidAudienceError])
    return claims


def _refused(why: str) -> LaunchRefused:
    return LaunchRefused(f"This sign-in was refused. {why} {AGAIN}")


def _state(tool: Tool, login: Login) -> str:
    plain = f"{login.platform.key}-{login.expires}-{login.id}"
    return f"{plain}-{tool.record.keyed_hash('lti state', plain)[:16].hex()}"


def _nonce(tool: Tool, login: Login) -> str:
    return tool.record.keyed_hash("lti nonce", _state(tool, login))[:16].hex()


class _KeySet(Message):
    keys: list[dict[str, Any]]


class _Keys:
    """An LMS's public keys. An unknown one may be new, but made-up ones must not cause a request each."""

    def __init__(self, url: str) -> None:
        self._url, self._lock = url, Lock()
        self._keys: list[dict[str, Any]] = []
        self._asked, self._fault = -float("inf"), ""

    def find(self, id: str | None) -> Any:
        with self._lock:
            if monotonic() - self._asked > (_KEYS_LAST_SECONDS if self._with(id) else _KEYS_PAUSE_SECONDS):
                self._fetch()
            if found := self._with(id):
                return jwt.PyJWK(found[0], ALGORITHM).key
        raise _refused(self._fault or _FAULTS[jwt.InvalidSignatureError])

    def _with(self, id: str | None) -> list[dict[str, Any]]:
        return [key for key in self._keys if key.get("kty") == "RSA" and id in (None, key.get("kid"))]

    def _fetch(self) -> None:
        try:
            self._keys = call("GET", self._url, [origin(self._url)]).read(TypeAdapter(_KeySet)).keys
            self._fault = ""
        except LmsError as error:
            self._fault = f"The LMS's keys could not be fetched. {error}"
        self._asked = monotonic()


@cache
def _keys_of(platform: Platform) -> _Keys:
    return _Keys(platform.keys_url)
