"""The answer with which a teacher's browser tells the LMS which assessment a new link is for."""

import secrets

from autograder.course.exam import Exam
from autograder.lti.launches import LaunchRefused
from autograder.lti.messages import CLAIM, DEEP_LINK_CLAIM, VERSION, Launch
from autograder.lti.tool import Tool
from autograder.record import issued
from autograder.record.lms import Platform


def link_name(exam: Exam) -> str:
    """What the LMS knows the assessment by. It stays when the assessment is renamed."""
    return issued.find_assessment(exam.record, exam.name)[1]


def return_url(tool: Tool, launch: Launch) -> str:
    if not launch.deep_link or not tool.is_safe(launch.deep_link.deep_link_return_url):
        raise LaunchRefused("The LMS gave no safe address to which to return the link.")
    return launch.deep_link.deep_link_return_url


def answer(tool: Tool, platform: Platform, launch: Launch, exam: Exam) -> str:
    """The link names the assessment itself, since a copy of the LMS's course gives the link a new id."""
    title, name, points = exam.settings.title, link_name(exam), float(exam.assessment.points)
    link = {
        "type": "ltiResourceLink",
        "title": title,
        "url": tool.launch_url,
        "custom": {"assessment": name},
        "window": {"targetName": "_blank"},
    } | ({"lineItem": {"label": title, "scoreMaximum": points, "tag": name}} if points else {})
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_hex(16),
        f"{CLAIM}deployment_id": launch.deployment,
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": VERSION,
        f"{DEEP_LINK_CLAIM}content_items": [link],
    }
    data = launch.deep_link and launch.deep_link.data
    return tool.sign(claims | ({} if data is None else {f"{DEEP_LINK_CLAIM}data": data}), seconds=1800)
