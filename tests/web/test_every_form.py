"""Every address that takes a POST, with a wrong value, a double click, a reload, Back, a restart and a second user."""

import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from io import BytesIO
from urllib.parse import urlsplit

import pytest

from autograder import Course, paper
from autograder.course import links, team
from autograder.record.staff import Role
from tests.conftest import ROSTER, Folder
from tests.web import desk_course
from tests.web.conftest import Visitor, words
from tests.web.desk_course import DESK, WHY
from tests.web.instructor.conftest import Forms, Page
from tests.web.lti.conftest import Lms, Platform
from tests.web.test_attempts import HALVES

QUIZ, DRAFT = "/instructor/assessments/quiz", "/instructor/assessments/draft"
CLASS, STAFF, LMS = "/instructor/class", "/instructor/staff", "/instructor/lms"
RELEASING = f"{QUIZ}/return", "/release", {"force": "on"}
ANSWER = f"{DESK}/students/1/{WHY}"


@dataclass
class Form:
    """`page` shows the form, or is a function that leads to such a page. A file is a pair of its name and content.

    `typed` goes on top of what the form holds, and `wrong` on top of that.
    """

    page: str | Callable
    typed: dict = field(default_factory=dict)
    wrong: dict | None = None
    student: bool = False
    changes: bool = True
    """Whether it changes the record or the settings."""
    adds_up: bool = False
    """Whether a second person's sending it is recorded too. That changes no mark, time limit or sheet."""
    address: str = ""
    """For a form that the page shows only in a larger class."""


def after(*steps):
    """Send forms, each a page, the end of its address and what is typed. Then go to the page that is left over."""

    def lead(web):
        client = web.instructor().client
        for step in steps:
            if isinstance(step, str):
                return step
            page, action, typed = step
            last = Page(client, client.get(page, follow_redirects=True)).send(action, **typed)
        return last.response.request.full_path

    return lead


def lms_at(page, *steps):
    def lead(web):
        lms = Lms(web, web.platform)
        found = [step(lms) for step in steps]
        return page or found[-1]

    return lead


def asks_to_connect(lms):
    lms.register()
    lms.launch("t", 403, choose=True)


def with_a_namesake(lms):
    lms.platform.people["ann"] = "student", "Ann Lee", "", "lee@example.org"


def with_a_refused_score(lms):
    lms.add_link()
    lms.platform.columns[0]["tag"] = "quiz/0"
    after(RELEASING)(lms.web)
    lms.platform.faults["score"] = [422]
    lms.send()


def with_a_scan(web):
    desk_course.scan(Folder(web.course.folders.root), "104", {"halving.half": "10"}, [])
    return f"{DESK}/audit"


def the_unmatched_row(web):
    [case] = [each for each in Folder(web.course.folders.root).cases() if each["kind"] == "unmatched"]
    return f"{DESK}/cases/{case['id']}"


def with_a_printed_sheet(web):
    if not paper.has_extra():
        pytest.skip("The extra `paper` is not installed.")
    web.files = {"photos": ("mine.pdf", web.student().get("/work/photographed/sheet.pdf").data)}
    return "/work/photographed/photos"


ITEM = {"worth": "-0.5", "words": "Too short"}
LATER_ROSTER = {"file": ("later.csv", f"{ROSTER}105,Eve Ng,eve@example.edu\n")}
MAIL = {"host": "127.0.0.1", "sender": "me@example.edu"}
PLATFORM = {"issuer": "lms", "client_id": "1"}
PLATFORM |= {f"{each}_url": f"https://lms.example.edu/{each}" for each in ("login", "keys", "token")}

FORMS = {
    "accommodations.grant": Form(
        "/instructor/accommodations", {"student": "007", "factor": "1.5"}, {"factor": "x"}, adds_up=True
    ),
    "answers.mark": Form(QUIZ, changes=False),
    "answers.score_sheet": Form(f"{QUIZ}/answers", changes=False),
    "answers.upload": Form(f"{QUIZ}/answers", {"files": ("more.csv", "student,1a\n104,10")}, {"files": ""}),
    "answers.void": Form(f"{QUIZ}/answers", {"import": "1"}, {"import": "2"}),
    "bank.add": Form("/instructor/bank?problem=knn&to=draft", wrong={"problem": "none"}, adds_up=True),
    "bank.practise": Form("/instructor/bank?problem=knn", {"offer": "1"}, {"problem": "none"}),
    "copies.next_year": Form("/instructor/settings", wrong={"folder": "../up"}, changes=False),
    "desk.add_to_rubric": Form(ANSWER, ITEM, {"worth": "much"}),
    "desk.check_sample": Form(with_a_scan, wrong={"reading-4-halving.half": "no idea at all"}),
    "desk.drop": Form(QUIZ, address=f"{DESK}/questions/{WHY}/drop"),
    "desk.edit_rubric": Form(ANSWER, ITEM, {"words": ""}),
    "desk.mark": Form(ANSWER, {"points": "1"}, {"points": "99"}),
    "desk.mark_grid": Form(f"{DESK}/questions/{WHY}/grid?students=1-2", {"points": "1"}, {"points": "99"}),
    "desk.names": Form(DESK, changes=False),
    "desk.settle_case": Form(
        the_unmatched_row, {"action": "assign", "student": "104"}, {"student": "nobody"}
    ),
    "desk.start_blank_sheet": Form(f"{DESK}/students", {"student": "104"}, {"student": "007"}),
    "grades.gradebook": Form(
        "/instructor/grades", {"assessment": "quiz", "force": "on"}, {"to": "x"}, changes=False
    ),
    "grades.save_categories": Form(
        "/instructor/grades/categories", {"letters": "A 90, F 0"}, {"letters": "A"}
    ),
    "grades.term": Form(
        "/instructor/grades", {"force": "on"}, changes=False, address="/instructor/grades/term"
    ),
    "instructor.extend": Form(
        "/instructor/assessments/timed", {"student": "007", "minutes": "5"}, {"minutes": "x"}
    ),
    "instructor.mark": Form(QUIZ, changes=False, address=f"{QUIZ}/mark"),
    "instructor.release": Form(f"{QUIZ}/return", {"force": "on"}),
    "instructor.undo": Form(
        after((ANSWER, WHY, {"points": "1"}), f"{DESK}/decisions"), {"decisions": "1-1"}, {"decisions": "7-9"}
    ),
    "lms.confirm": Form(lms_at(LMS, asks_to_connect)),
    "lms.disconnect": Form(lms_at(LMS, Lms.connect)),
    "lms.fetch": Form(lms_at(LMS, Lms.connect), changes=False),
    "lms.invite": Form(lms_at(LMS), {"site": "https://lms.example.edu"}, {"site": "my LMS"}),
    "lms.match": Form(lms_at(LMS, with_a_namesake, Lms.connect), {"user:ann": "007"}, {"user:ann": "nobody"}),
    "lms.remove": Form(
        lms_at(LMS, lambda lms: lms.platform.people.pop("ann"), Lms.connect),
        {"student": "1"},
        {"student": "2"},
    ),
    "lms.try_again": Form(lms_at(f"{LMS}/grades/quiz", Lms.connect, with_a_refused_score)),
    "lti.register_by_hand": Form(
        lms_at("", lambda lms: lms.invite("https://lms.example.edu")), PLATFORM, {"keys_url": "x"}
    ),
    "mail.preview": Form(
        after((f"{QUIZ}/mail", "/server", MAIL), f"{QUIZ}/mail"), {"force": "on"}, {"what": "x"}
    ),
    "mail.save_server": Form(f"{QUIZ}/mail", MAIL, {"port": "x"}),
    "own_problems.start": Form("/instructor/bank?problem=knn", wrong={"id": "No id"}, changes=False),
    "problems.copy": Form("/instructor/new", {"own": "quiz"}, {"own": "", "ready": "none"}, adds_up=True),
    "problems.save": Form(f"{DRAFT}/problems", {"points-0": "7"}, {"points-0": "x"}),
    "returning.feedback": Form(
        f"{QUIZ}/return", {"format": "html", "force": "on"}, {"to": "x"}, changes=False
    ),
    "returning.results": Form(f"{QUIZ}/return", changes=False),
    "roster.address": Form(CLASS, {"address": "https://stats.example.edu"}, {"address": "stats"}),
    "roster.confirm": Form(after((CLASS, "/upload", LATER_ROSTER)), wrong={"seen": "0"}),
    "roster.merge": Form(CLASS, {"keep": "103", "other": "104"}, {"other": "103"}),
    "roster.one_link": Form(CLASS, {"student": "102", "renew": "1"}, {"student": "Alex Kim"}, adds_up=True),
    "roster.upload": Form(CLASS, LATER_ROSTER, {"file": ""}, changes=False),
    "settings.delete": Form(f"{DRAFT}/settings"),
    "settings.save_assessment": Form(f"{DRAFT}/settings", {"title": "Final"}, {"deadline": "soon"}),
    "settings.save_course": Form("/instructor/settings", {"title": "Stats"}, {"timezone": "Mars"}),
    "settings.undo": Form(
        after(("/instructor/settings", "/settings", {"title": "Stats"})), wrong={"edit": "0"}
    ),
    "sheets.export": Form(f"{QUIZ}/sheets", {"variants": "1"}, {"variants": "0"}, changes=False),
    "sheets.issue": Form(f"{DRAFT}/sheets", {"format": "html"}, {"format": "x"}),
    "sheets.reissue": Form(
        "/instructor/assessments/timed/sheets", {"student": "007", "what": "*"}, {"student": "nobody"}
    ),
    "sheets.solutions": Form(
        f"{QUIZ}/sheets",
        {"format": "html"},
        {"format": "x"},
        changes=False,
        address=f"{QUIZ}/sheets/solutions",
    ),
    "sheets.spares": Form(f"{QUIZ}/sheets", {"count": "1"}, {"count": "-1"}),
    "student.ask_for_regrade": Form(
        after(RELEASING, "/work/quiz"), {"explanation": "It is right."}, {"explanation": " "}, student=True
    ),
    "student.hand_in": Form("/work/homework", student=True),
    "student.start": Form("/work/timed", student=True),
    "student.upload_photos": Form(
        with_a_printed_sheet, wrong={"photos": ("notes.txt", "Hello")}, student=True
    ),
    "tasks.go_on": Form(
        after((f"{QUIZ}/sheets", "/reissue", {"what": "#"})), {"offer": "Yes, go on"}, {"offer": "No"}
    ),
    "team.add": Form(STAFF, {"name": "Una"}, {"name": " "}),
    "team.change": Form(STAFF, {"name": "Tessa"}, {"name": "Ivo"}, address=f"{STAFF}/3"),
    "team.remove": Form(STAFF, address=f"{STAFF}/3/remove"),
    "team.renew": Form(STAFF, address=f"{STAFF}/3/link", adds_up=True),
}

HALF = {"halves.half": ["1", 1]}
PRACTICE = "/practice/halves/1"
# What the sheets' scripts send, after whatever must come first.
SCRIPTS = {
    "practice.marked": [(f"{PRACTICE}/mark", {"answers": {"halves.half": "1"}})],
    "practice.read": [(f"{PRACTICE}/read", {"answers": {"halves.half": "1"}})],
    "student.save": [("save", {"edits": HALF})],
    "student.check": [("save", {"edits": HALF}), ("check", {"problem": "halves"})],
    "student.start_again": [
        ("save", {"edits": HALF}),
        ("check", {"problem": "halves", "giving_up": True}),
        ("restart", {"problem": "halves"}),
    ],
    "student.unsent": [("hand-in", {}), ("unsent", {"edits": HALF})],
}

# lti/test_launches.py replays and forges what an LMS posts.
FROM_AN_LMS = {"lti.login", "lti.launch"}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    course = Folder(tmp_path_factory.mktemp("course").resolve())
    course.run("init")
    course.write("problems/halves.md", HALVES)
    category = '[[category]]\nname = "All"\nweight = 100\nassessments = ["quiz"]'
    course.write("course.toml", f'timezone = "UTC"\npractice = ["halves"]\n{category}')
    course.run("roster", course.write("roster.csv", ROSTER))
    desk_course.set_up(course, {id: ["10", "11", f"Because {id}"] for id in ("007", "102", "999")})
    for name, settings in {
        "draft": "",
        "homework": "attempts = 2\nnew_numbers = true",
        "photographed": "online = true",
        "timed": "online = true\ntime_limit = 30",
    }.items():
        course.write(f"{name}.toml", f'title = "{name}"\n{settings}\n[[problem]]\nid = "halves"')
        if settings:
            course.run("generate", f"{name}.toml", "--format", "html")
    with Course(course.path) as opened:
        links.write_instructor_link(opened)
        team.add(opened, "Ivo", Role.INSTRUCTOR)
        team.add(opened, "Tess")
    return course.path


@pytest.fixture
def course(folder, prepared):
    shutil.copytree(prepared, folder.path, dirs_exist_ok=True)
    return folder


@pytest.fixture
def web(web):
    web.files, web.platform = {}, Platform("canvas")
    yield web
    web.platform.server.shutdown()
    web.platform.server.server_close()


def facts(web):
    """The settings, and all of the record but for what is worked out from the rest."""
    derived = {
        "assessments",
        "changes",
        "csv_lines",
        "findings",
        "grades",
        "key_indexes",
        "marks",
        "runs",
        "totals",
    }
    record, root = web.course.record, web.course.folders.root
    tables = {
        name for (name,) in record.rows("SELECT name FROM sqlite_schema WHERE type = 'table'")
    } - derived
    found = {name: record.rows(f"SELECT * FROM {name}") for name in tables - {"lms_courses"}}
    found["lms_courses"] = record.rows("SELECT key, confirmed FROM lms_courses")
    return found | {path.name: path.read_text() for path in root.glob("*.toml")}


def changed(before, web):
    now = facts(web)
    return {name for name in before | now if before.get(name) != now.get(name)}


class Tab:
    """A form on a page that stays as it was loaded."""

    def __init__(self, web, visitor, page, endpoint, form):
        self.client, routes = visitor.client, web.app.url_map.bind("localhost")
        found = Forms(visitor.get(page).text).found
        found = {address: fields for address, fields in found.items() if "once" in fields}
        own = (each for each in found if routes.match(urlsplit(each).path, "POST")[0] == endpoint)
        self.address = form.address or next(own)
        assert routes.match(urlsplit(self.address).path, "POST")[0] == endpoint
        self.fields = found.get(self.address, next(iter(found.values()))) | form.typed | web.files

    def press(self, typed=()):
        def sent(value):
            if not isinstance(value, tuple):
                return value
            return BytesIO(value[1] if isinstance(value[1], bytes) else value[1].encode()), value[0]

        data = {name: sent(value) for name, value in (self.fields | dict(typed)).items()}
        return self.client.post(self.address, data=data)

    def follow(self, response):
        """The page that comes of it, once any job has ended."""
        if response.status_code == 303:
            response = self.client.get(response.location, follow_redirects=True)
        page = Page(self.client, response)
        assert page.response.status_code < 500 and "could not do that" not in page, page
        return page.response


def test_the_tables_have_every_address(web):
    posted = {rule.endpoint for rule in web.app.url_map.iter_rules() if "POST" in rule.methods}
    assert posted == {*FORMS, *SCRIPTS, *FROM_AN_LMS, "entrance.leave"}


@pytest.mark.parametrize("endpoint", FORMS)
def test_a_form_takes_effect_once(web, endpoint):
    form = FORMS[endpoint]
    page = form.page(web) if callable(form.page) else form.page
    colleague = links.link(web.course, team.members(web.course)[1])
    if "said=" in page:  # Only its sender sees a notice, with its undo.
        colleague = web.link(None)
    people = (
        [web.student(), web.student()] if form.student else [web.instructor(), Visitor(web.app, colleague)]
    )
    first, second = (Tab(web, each, page, endpoint, form) for each in people)
    before = facts(web)
    if form.wrong:
        refused = first.follow(first.press(form.wrong))
        assert refused.status_code == 400 and 'role="alert"' in refused.text, words(refused)
        assert not changed(before, web)

    with ThreadPoolExecutor(2) as clicks:
        one, other = clicks.map(first.press, [(), ()])
    assert one.status_code == 303 and one.location == other.location, words(one)
    assert (shown := first.follow(one)).status_code == 200, words(shown)
    assert bool(changed(before, web)) == form.changes, words(shown)

    before = facts(web)
    assert first.follow(one).status_code == 200  # A reload.
    assert first.client.get(page, follow_redirects=True).status_code in (200, 404)  # Back.
    assert first.press().location == one.location
    assert not changed(before, web)

    second.follow(second.press())
    assert bool(changed(before, web)) == form.adds_up, changed(before, web)

    before = facts(web)
    web.restart()
    first.follow(first.press())
    assert not changed(before, web)


@pytest.mark.parametrize("endpoint", SCRIPTS)
def test_what_a_script_sends_takes_effect_once(web, endpoint):
    tabs = [web.student().open("homework") for _ in range(2)]

    def send(tab, address, body):
        address = address if address.startswith("/") else f"/work/homework/{address}"
        body = {"sheet": tab.state["sheet"]} | body
        return tab.client.post(address, json=body, headers={"X-Proof": tab.proof}).status_code

    *earlier, (address, body) = SCRIPTS[endpoint]
    assert all(send(tabs[0], *each) in (200, 303) for each in earlier)
    before = facts(web)
    assert send(tabs[0], address, dict.fromkeys(body, 5)) == 400 and not changed(before, web)
    with ThreadPoolExecutor(2) as clicks:
        statuses = sorted(clicks.map(lambda tab: send(tab, address, body), tabs))
    assert statuses in ([200, 200], [200, 409])
    now = facts(web)
    growth = {len(now[name]) - len(before[name]) for name in changed(before, web)}
    assert growth == ({1} if endpoint.startswith("student") else set())
    web.restart()
    assert send(tabs[0], address, body) in (200, 409) and not changed(now, web)


@pytest.mark.parametrize("role", ["student", "staff"])
def test_signing_out_twice_says_the_same(web, role):
    visitor = web.student() if role == "student" else web.instructor()
    assert visitor.post(f"/sign-out/{role}") == visitor.post(f"/sign-out/{role}")
    assert "link to sign in" in visitor.text("/" if role == "student" else "/instructor", 403)
