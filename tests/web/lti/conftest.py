"""A small LMS on a loopback port. As Canvas or as Moodle, it has the habits that their source shows."""

import html
import re
import secrets
import threading
import time
from datetime import datetime
from functools import cache
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, make_response, request
from jwt.algorithms import RSAAlgorithm
from werkzeug.serving import WSGIRequestHandler, make_server

from autograder.course import links
from autograder.lti.sending import Sender
from autograder.web.sending import send_once

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
ROLES = {
    "student": [f"{ROLE}#Learner", "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"],
    "teacher": [f"{ROLE}#Instructor"],
    "assistant": [f"{ROLE}#Instructor", f"{ROLE}/Instructor#TeachingAssistant"],
    "test": [f"{ROLE}#Learner", "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"],
    "observer": [f"{ROLE}#Mentor"],
}
PEOPLE = {
    "t": ("teacher", "Tess Teague", "", "tess@example.edu"),
    "a": ("assistant", "Abe Aide", "", "abe@example.edu"),
    "ann": ("student", "Ann Lee", "007", "ann@example.edu"),
    "jose": ("student", "Pepe Núñez", "", "JOSE@example.edu"),
    "kim1": ("student", "Alex Kim", "103", ""),
    "kim2": ("student", "Alex Kim", "104", "akim2@example.edu"),
}


@cache
def rsa_key(name):
    return rsa.generate_private_key(65537, 2048)


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


def self_posting(address, fields):
    boxes = "".join(f'<input type="hidden" name="{n}" value="{html.escape(v)}">' for n, v in fields.items())
    return f'<form method="post" action="{address}">{boxes}</form><script>document.forms[0].submit()</script>'


class Platform:
    """`faults` holds what the next requests to an endpoint get: a status, or "lost" for an answer that is lost."""

    def __init__(self, kind):
        self.is_moodle, self.people, self.client_id = kind == "moodle", dict(PEOPLE), secrets.token_hex(4)
        self.app, self.key_id, self.keys = Flask(__name__), "first", rsa_key
        self.calls, self.faults, self.tokens, self.columns, self.scores = [], {}, {}, [], []
        self.tool, self.tool_keys, self.next_page, self.seconds_passed = None, None, None, 0
        self.column_path = "/columns" if self.is_moodle else "/api/lti/courses/1/line_items"
        self.app.before_request(self._before)
        self.app.after_request(self._after)
        for path, view in {
            "/configuration": self._configuration, "/register": self._register, "/keys": self._keys,
            "/token": self._token, "/auth": self._auth, "/course/<user>": self._course, "/start/<user>": self._start,
            "/<context>/roster": self._roster, "/<context>/columns": self._columns,
            f"{self.column_path}/<int:number>/scores": self._score,
            f"{self.column_path}/<int:number>/results": self._results,
        }.items():  # fmt: skip
            self.app.add_url_rule(path, view.__name__[1:], view, methods=["GET", "POST"])
        self.server = make_server("127.0.0.1", 0, self.app, threaded=True, request_handler=Quiet)
        self.url = f"http://localhost:{self.server.port}"  # To a browser, another site than 127.0.0.1.
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def login_fields(self, user, choose=False):
        ours = self.tool["https://purl.imsglobal.org/spec/lti-tool-configuration"]
        target = (ours["messages"][0] if choose else ours)["target_link_uri"]
        return {"iss": self.url, "client_id": self.client_id, "login_hint": user, "target_link_uri": target}

    def claims(self, user, nonce, choose=False, context="c1"):
        role, name, id, email = self.people[user]
        role = "teacher" if self.is_moodle and role == "assistant" else role
        scopes = [scope for scope in self.tool["scope"].split() if GRADES in scope]
        grades = {"scope": scopes, "lineitems": f"{self.url}/{context}/columns"}
        claims = {
            "iss": self.url, "aud": self.client_id, "sub": user, "nonce": nonce, "name": name, "email": email,
            "iat": int(time.time()), "exp": int(time.time()) + 60,
            f"{CLAIM}version": "1.3.0", f"{CLAIM}deployment_id": "d1", f"{CLAIM}roles": ROLES[role],
            f"{CLAIM}message_type": "LtiDeepLinkingRequest" if choose else "LtiResourceLinkRequest",
            f"{CLAIM}context": {"id": context, "title": "Stats <101>"},
            f"{CLAIM}lis": {"person_sourcedid": id or ("" if self.is_moodle else "$Person.sourcedId")},
            f"{GRADES}claim/endpoint": grades,
            f"{ROSTER}claim/namesroleservice": {"context_memberships_url": f"{self.url}/{context}/roster"},
        }  # fmt: skip
        if self.is_moodle and not self.columns:
            del claims[f"{ROSTER}claim/namesroleservice"]
        if choose:
            claims[f"{DEEP}deep_linking_settings"] = {
                "deep_link_return_url": f"{self.url}/back",
                "data": "mine",
            }
        elif self.columns:
            claims[f"{CLAIM}custom"], grades["lineitem"] = self.columns[0]["custom"], self.columns[0]["id"]
        return claims

    def sign(self, claims):
        return jwt.encode(claims, rsa_key(self.key_id), "RS256", {"kid": self.key_id})

    def add_link(self, answer, out_of=None):
        claims = self._from_tool(answer, self.url)
        assert (claims[f"{DEEP}data"], claims[f"{CLAIM}deployment_id"]) == ("mine", "d1")
        [link] = claims[f"{DEEP}content_items"]
        id = f"{self.url}{self.column_path}/{len(self.columns)}" + "?type_id=1" * self.is_moodle
        column = link["lineItem"] | {"id": id, "custom": link["custom"], "grades": {}, "times": {}}
        column |= {"points": column["scoreMaximum"], "last_scores": {}, "set_by_tool": {}}
        self.columns.append(column | ({"scoreMaximum": out_of} if out_of else {}))
        return link

    @property
    def grades(self):
        return self.columns[0]["grades"]

    def _before(self):
        self.calls.append(request.endpoint)
        request.fault = self.faults[request.endpoint].pop(0) if self.faults.get(request.endpoint) else None
        if request.fault == "slow":
            time.sleep(0.5)
        if isinstance(request.fault, int):
            return {"errors": {"message": "Not today"}}, request.fault, {"Location": f"{self.url}/keys"}
        return None

    def _after(self, response):
        return make_response("", 504) if request.fault == "lost" else response

    def _from_tool(self, token, audience):
        key = jwt.PyJWKSet.from_dict(self.tool_keys())[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(token, key, ["RS256"], audience=audience, issuer=self.client_id)

    def _needs(self, scope):
        if scope not in self.tokens.get(request.headers.get("Authorization"), ""):
            abort(401)

    def _paged(self, rows, wrap=lambda rows: rows):
        start, size = request.args.get("from", 0, int), len(rows) if self.is_moodle else 2
        following = self.next_page or f"{request.base_url}?from={start + size}"
        link = {"Link": f'<{request.url}>; rel="current",<{following}>; rel="next"'}
        return wrap(rows[start : start + size]), link if start + size < len(rows) else {}

    def _configuration(self):
        if not self.is_moodle and request.headers.get("Authorization") != "Bearer for-registering":
            abort(401)
        ends = {"authorization_endpoint": "auth", "registration_endpoint": "register", "jwks_uri": "keys"}
        found = {name: f"{self.url}/{end}" for name, end in (ends | {"token_endpoint": "token"}).items()}
        return (
            found | {"issuer": self.url} | ({} if self.is_moodle else {"authorization_server": "localhost"})
        )

    def _register(self):
        assert request.headers["Authorization"] == "Bearer for-registering"
        self.tool = request.json
        return {"client_id": self.client_id}

    def _keys(self):
        return {"keys": [RSAAlgorithm.to_jwk(rsa_key(self.key_id).public_key(), True) | {"kid": self.key_id}]}

    def _token(self):
        assert self._from_tool(request.form["client_assertion"], f"{self.url}/token")["sub"] == self.client_id
        assert set(request.form["scope"].split()) <= set(self.tool["scope"].split())
        self.tokens[f"Bearer {(token := secrets.token_hex(8))}"] = request.form["scope"]
        return {"access_token": token, "expires_in": 3600}

    def _course(self, user):
        return (
            f'<iframe src="/start/{user}?{request.query_string.decode()}" width="800" height="400"></iframe>'
        )

    def _start(self, user):
        choose = "choose" in request.args
        fields = self.login_fields(user, choose) | {"lti_message_hint": "choose" if choose else "open"}
        return self_posting(self.tool["initiate_login_uri"], fields)

    def _auth(self):
        asked = request.args
        assert asked["redirect_uri"] in self.tool["redirect_uris"]
        token = self.sign(
            self.claims(asked["login_hint"], asked["nonce"], asked["lti_message_hint"] == "choose")
        )
        return self_posting(asked["redirect_uri"], {"state": asked["state"], "id_token": token})

    def _roster(self, context):
        self._needs("contextmembership.readonly")
        members = [
            {
                "user_id": user,
                "name": name,
                "lis_person_sourcedid": id,
                "email": email or None,
                "status": "Active",
            }
            | {"roles": ["Instructor" if role == "teacher" else "Learner"] if self.is_moodle else ROLES[role]}
            for user, (role, name, id, email) in self.people.items()
        ]
        return self._paged(members, lambda rows: {"context": {"id": context}, "members": rows})

    def _columns(self, context):
        self._needs("lineitem.readonly")
        return self._paged([{name: each[name] for name in ("id", "tag")} for each in self.columns])

    def _results(self, number):
        self._needs("result.readonly")
        column, user = self.columns[number], request.args["user_id"]
        grade, most = column["grades"].get(user), column["scoreMaximum"]
        if not self.is_moodle and user in column["last_scores"]:
            # Canvas reports the last score, or a grade that was typed since. It rescales both if a person graded.
            given, most, grade_then = column["last_scores"][user]
            by_person = grade != column["set_by_tool"].get(user)
            grade = (given if grade == grade_then else grade) * (
                most / column["scoreMaximum"] if by_person else 1
            )
        elif grade is None or user in column.get("unreported", ()):
            return []
        return [{"userId": user, "resultScore": grade, "resultMaximum": most}]

    def _score(self, number):
        self._needs("scope/score")
        assert request.content_type == "application/vnd.ims.lis.v1.score+json"
        assert ("type_id" in request.args) == self.is_moodle
        column, score, user = self.columns[number], request.json, request.json["userId"]
        if self.people.get(user, [""])[0] != "student":
            return {"errors": {"message": "Not a student"}}, 400 if self.is_moodle else 422
        stamp = datetime.fromisoformat(score["timestamp"]).timestamp() + self.seconds_passed
        if self.is_moodle and int(stamp) <= column["times"].get(user, 0):
            return {"reason": "Refusing score with an earlier timestamp"}, 409
        if stamp < column["times"].get(user, 0):
            abort(400)
        for_canvas = score["https://canvas.instructure.com/lti/submission"]
        assert for_canvas["new_submission"] is False
        column["times"][user] = int(stamp) if self.is_moodle else stamp
        if score["gradingProgress"] != "FullyGraded" or "scoreGiven" not in score:
            column["grades"].pop(user, None)
            return {}
        defers = not self.is_moodle and for_canvas["prioritize_non_tool_grade"] and user in column["grades"]
        if not (defers or user in column.get("overridden", ())):
            share = score["scoreGiven"] / score["scoreMaximum"]
            grade = round((min(share, 1) if self.is_moodle else share) * column["scoreMaximum"], 2)
            column["grades"][user] = column["set_by_tool"][user] = grade
            self.scores.append((user, round(share * column["points"], 6)))
        column["last_scores"][user] = score["scoreGiven"], score["scoreMaximum"], column["grades"].get(user)
        return {}


class Lms:
    """The course's site and the platform, with what browsers and people do between them."""

    def __init__(self, web, platform):
        self.web, self.platform, self.instructor, self.ahead = web, platform, web.instructor(), 0
        links.remember_url(web.course, "http://127.0.0.1:8000", "local")
        platform.tool_keys = lambda: web.nobody().get("/lti/keys").json
        self.restart()

    def restart(self):
        self.web.site.sender = Sender(lambda: time.time() + self.ahead)

    def send(self, after=2):
        self.ahead += after
        self.platform.seconds_passed += after
        send_once(self.web.site)

    def invite(self, site=None):
        self.instructor.submit("/instructor/lms", "/invite", site=site or f"{self.platform.url}/course/1")
        return re.search(r"/lti/register/[\w-]+", self.instructor.get("/instructor/lms").text)[0]

    def register(self, status=200, invitation=None, configuration=None):
        asked = {"openid_configuration": configuration or f"{self.platform.url}/configuration"}
        query = urlencode(asked | {"registration_token": "for-registering"})
        return self.web.nobody().get(f"{invitation or self.invite()}?{query}", status)

    def form(self, visitor, user, choose=False, context="c1", change=None, sign=None):
        """Begins a login, and gives the form with which the platform answers it."""
        fields, place = self.platform.login_fields(user, choose), "iframe" if choose else "document"
        login = visitor.client.post("/lti/login", data=fields, headers={"Sec-Fetch-Dest": place})
        asked = dict(parse_qsl(urlsplit(login.location).query))
        claims = self.platform.claims(user, asked["nonce"], choose, context) | (change or {})
        claims = {name: value for name, value in claims.items() if value is not None}
        return {"state": asked["state"], "id_token": (sign or self.platform.sign)(claims)}

    def launch(self, user, status=200, **how):
        """A new browser, whose `page` is where it ended up."""
        visitor = self.web.nobody()
        visitor.page = visitor.client.post(
            "/lti/launch", data=self.form(visitor, user, **how), follow_redirects=True
        )
        assert visitor.page.status_code == status, visitor.page.text
        return visitor

    def connect(self):
        self.register()
        self.launch("t", 403, choose=True)
        return self.instructor.submit("/instructor/lms", "/confirm")

    def add_link(self, out_of=None):
        page = self.launch("t", choose=True).page.text
        return self.platform.add_link(re.search(r'name="JWT" value="([^"]+)"', page)[1], out_of)


@pytest.fixture
def platform(request):
    platform = Platform(getattr(request, "param", "canvas"))
    yield platform
    platform.server.shutdown()
    platform.server.server_close()


@pytest.fixture
def lms(web, platform):
    return Lms(web, platform)
