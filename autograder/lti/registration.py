"""An instructor invites an LMS, and its administrator registers the tool, automatically or by hand."""

import hmac
import re
import secrets
from time import time
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, TypeAdapter

from autograder.errors import AutograderError
from autograder.lti.calls import call, origin
from autograder.lti.messages import CHOOSE_LINK, SCOPES, Message
from autograder.lti.tool import Tool
from autograder.record import lms
from autograder.record.lms import Invitation, Platform

INVITATION_DAYS = 14
# Canvas's configuration and issuer are on its maker's servers, whatever address a university gives it.
_CANVAS = re.compile(r"https://[a-z0-9.-]+\.(instructure|canvaslms)\.com")


class _Configuration(Message):
    issuer: str
    authorization_endpoint: str
    registration_endpoint: str
    jwks_uri: str
    token_endpoint: str
    authorization_server: str | None = None


class _Registered(Message):
    client_id: str = Field(min_length=1)


def invite(tool: Tool, site: str) -> Invitation:
    """It replaces any earlier invitation. `site` may be the address of any page of the LMS."""
    if not tool.is_safe(tool.url):
        raise AutograderError(
            "An LMS needs an HTTPS address for this server. Put the server behind HTTPS first."
        )
    site = site.strip().partition("#")[0]
    site = origin(tool.checked(site if "://" in site else f"https://{site}"))
    # Of the same form as a personal link's token, so that whatever keeps those out of logs keeps it out too.
    invitation = Invitation(f"0-{secrets.token_hex(20)}", site, time() + INVITATION_DAYS * 86400)
    with tool.record.transaction():
        lms.withdraw_invitations(tool.record)
        lms.put_invitation(tool.record, invitation)
    return invitation


def current_invitation(tool: Tool) -> Invitation | None:
    return next((each for each in lms.invitations(tool.record) if each.expires > time()), None)


def find_invitation(tool: Tool, token: str) -> Invitation | None:
    found = current_invitation(tool)
    return found if found and hmac.compare_digest(found.token.encode(), token.encode()) else None


def register(tool: Tool, invitation: Invitation, platform: Platform) -> None:
    """Use the invitation up."""
    with tool.record.transaction():
        if find_invitation(tool, invitation.token) != invitation._replace(platform=None):
            raise AutograderError("This invitation has been used. Ask the instructor for a new one.")
        lms.put_invitation(tool.record, invitation._replace(platform=lms.put_platform(tool.record, platform)))


def register_dynamically(tool: Tool, invitation: Invitation, configuration_url: str, token: str) -> None:
    """Read the invited LMS's configuration, and tell it ours."""
    if not _is_of(invitation, configuration_url):
        raise AutograderError(f"This invitation is for {invitation.site}, and no other LMS.")
    if not re.fullmatch(r"[!-~]*", token):
        raise AutograderError("The registration token is damaged. Start the registration again.")
    headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    reply = call("GET", configuration_url, [origin(configuration_url)], headers=headers)
    theirs = reply.read(TypeAdapter(_Configuration))
    if not _is_of(invitation, theirs.issuer):
        raise AutograderError(f"The LMS at {invitation.site} calls itself {theirs.issuer[:200]}.")
    login_url, keys_url, token_url, registration_url = map(
        tool.checked,
        (theirs.authorization_endpoint, theirs.jwks_uri, theirs.token_endpoint, theirs.registration_endpoint),
    )
    reply = call(
        "POST", registration_url, [origin(registration_url)], headers=headers, json=configuration(tool)
    )
    client_id = reply.read(TypeAdapter(_Registered)).client_id
    # Canvas gives a bare host as its authorization server, and takes its token's address as the audience.
    audience = theirs.authorization_server if origin(theirs.authorization_server or "") else None
    platform = Platform(
        invitation.site, theirs.issuer, client_id, login_url, keys_url, token_url, audience or token_url
    )
    register(tool, invitation, platform)


def configuration(tool: Tool) -> dict[str, Any]:
    choosing = {
        "type": CHOOSE_LINK,
        "target_link_uri": tool.choosing_url,
        "label": tool.name,
        "placements": ["assignment_selection", "ContentArea"],
    }
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["client_credentials", "implicit"],
        "initiate_login_uri": tool.login_url,
        "redirect_uris": [tool.launch_url],
        "client_name": tool.name,
        "jwks_uri": tool.keys_url,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(SCOPES),
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": urlsplit(tool.url).netloc,
            "target_link_uri": tool.launch_url,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [choosing],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }


def _is_of(invitation: Invitation, url: str) -> bool:
    return origin(url) == invitation.site or bool(_CANVAS.fullmatch(origin(url)))
