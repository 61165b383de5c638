"""The page on which an instructor adds and removes staff. A link is shown once, as it is made."""

from flask import Blueprint, request
from werkzeug import Response

from autograder.course import links, team
from autograder.record.staff import Role, Staff
from autograder.web import forms
from autograder.web.caller import caller

pages = Blueprint("team", __name__, url_prefix="/instructor/staff")


@pages.get("")
def members() -> bytes:
    me = caller()
    return me.page(
        "instructor/team.html",
        members=team.members(me.course),
        is_public=bool(links.remembered_url(me.course)),
    )


@pages.post("")
def add() -> Response:
    with forms.about("name"):
        member = team.add(caller().course, request.form.get("name", ""), _role() or Role.MARKER)
    return _with_link(f"{member.name} was added. Send them this link, which is theirs alone:", member)


@pages.post("/<int:key>")
def change(key: int) -> Response:
    member, role = _member(key), _role()
    if role not in (None, member.role):
        _other(key)
    with forms.about("name"):
        member = team.change(caller().course, member, name=request.form.get("name"), role=role)
    return forms.done(f"Saved. {member.name} has the role of {member.role}.")


@pages.post("/<int:key>/link")
def renew(key: int) -> Response:
    member = team.renew_link(caller().course, _other(key))
    return _with_link(f"The old link of {member.name} no longer works. Send them this one:", member)


@pages.post("/<int:key>/remove")
def remove(key: int) -> Response:
    team.remove(caller().course, member := _other(key))
    return forms.done(f"{member.name} was removed, and their link no longer works. Their decisions stand.")


def _with_link(text: str, member: Staff) -> Response:
    return forms.done(text, notes=[links.link(caller().course, member)])


def _role() -> Role | None:
    return request.form.get("role", type=Role)


def _member(key: int) -> Staff:
    if found := [each for each in team.members(caller().course) if each.key == key]:
        return found[0]
    raise forms.Refused("That person is no longer on the staff.")


def _other(key: int) -> Staff:
    if (member := _member(key)) == caller().staff:
        raise forms.Refused("That would shut you out of this page. Another instructor can do it for you.")
    return member
