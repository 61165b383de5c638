import logging
import re
from urllib.parse import urlsplit

import pytest

from autograder.course import links, team
from autograder.web.limits import Allowance
from autograder.web.server import WithoutTokens
from tests.web.conftest import Visitor

PUBLIC = {"asset", "entrance.enter", "entrance.left"}
PUBLIC |= {f"lti.{name}" for name in ("keys", "login", "launch", "register", "register_by_hand")}
ARGUMENTS = {
    "problem": "crabs",
    "item": "crabs.mean_a",
    "name": "quiz",
    "id": "knn",
    "number": 1,
    "key": 1,
    "file": "quiz/gradebook.xlsx",
    "digest": "0" * 64,
}
SCRIPT = "<script>alert(1)</script>"


def routes(web, role="student"):
    """Every route that needs a link: its endpoint, method and address."""
    adapter = web.app.url_map.bind("localhost")
    for rule in web.app.url_map.iter_rules():
        values = {name: (ARGUMENTS | {"role": role}).get(name) for name in rule.arguments}
        for method in rule.methods & {"GET", "POST"} if rule.endpoint not in PUBLIC else ():
            yield rule.endpoint, method, adapter.build(rule.endpoint, values, method)


def is_instructors(endpoint):
    return not endpoint.startswith(("student.", "practice.", "entrance."))


def counts(web):
    tables = "submissions", "decisions", "visits", "runs"
    return [web.course.record.rows(f"SELECT count(*) FROM {table}") for table in tables]


@pytest.fixture
def ann(course, web):
    """She has answered, and has been marked, but nothing is released."""
    course.crabs("online = true")
    course.write("course.toml", 'practice = ["knn"]')
    ann = web.student().open()
    ann.save(mean_a="31415", mean_b="3")
    course.run("grade", "quiz.toml")
    return ann


def test_nobody_gets_anything(web, ann):
    web.app.extensions["gate"].strangers = Allowance(1, 1000)
    before = counts(web)
    for endpoint, method, path in routes(web):
        response = web.nobody().client.open(path, method=method, data={"proof": ann.proof})
        assert response.status_code == (303 if endpoint == "entrance.leave" else 403), path
        assert not re.search("Quiz|Ann|31415", response.text)
    assert counts(web) == before


def test_a_marker_gets_only_the_desk(web, ann):
    marker, before = Visitor(web.app, links.link(web.course, team.add(web.course, "Tess"))), counts(web)
    opened = {
        endpoint
        for endpoint, method, path in routes(web)
        if marker.client.open(path, method=method, data={"proof": marker.proof}).status_code != 403
    }
    desk = {endpoint for endpoint, _, _ in routes(web) if endpoint.startswith("desk.")}
    assert desk - opened == {"desk.report", "desk.report_file", "desk.drop"}
    homes = {"student.home", "instructor.home"}  # They lead to the desk.
    assert marker.get("/").request.path == "/instructor/marking"
    assert opened - desk - homes <= {"entrance.leave", "instructor.mark", "instructor.undo", "progress.live"}
    assert counts(web) == before


@pytest.mark.parametrize("as_staff", [False, True])
def test_a_student_gets_none_of_the_instructors_pages(web, ann, as_staff):
    web.app.extensions["gate"].strangers = Allowance(1, 1000)
    if as_staff:
        cookie = web.app.extensions["gate"].cookies["staff"]
        ann.client.set_cookie(cookie, web.link("007").rpartition("/")[2])
    paths = [(method, path) for endpoint, method, path in routes(web) if is_instructors(endpoint)]
    assert len(paths) > 8
    for method, path in paths:
        assert ann.client.open(path, method=method, data={"proof": ann.proof}).status_code == 403, path


@pytest.mark.parametrize("released", [False, True])
def test_another_student_gets_nothing_of_hers(course, web, ann, released):
    jose = web.student("102").open()
    jose.save(mean_a="2")
    if released:
        course.run("release", "quiz.toml", "--force")
    jose.state = ann.state
    assert "31415" not in str(jose.save(409, mean_b="9"))
    for _, method, path in routes(web):
        if "sign-out" not in path:
            response = jose.client.open(
                path, method=method, data={"proof": jose.proof}, follow_redirects=True
            )
            assert response.status_code < 500
            assert not re.search(rb"Ann Lee|ann@|\b31415\b", response.data), path
    course.run("grade", "quiz.toml")
    assert course.marks()["007", "crabs.mean_b"]["answer"] == "3"


def test_no_key_or_mark_gets_out_before_release(course, web, ann):
    telling = re.compile(r"\b2\.162|\b2\.4\b.*3\.316|Correct|Incorrect|of 12|class=\"result\"")
    for _ in range(2):  # The first round hands in.
        for endpoint, method, path in routes(web):
            if not endpoint.startswith(("practice", "entrance")):
                response = ann.client.open(
                    path, method=method, data={"proof": ann.proof}, follow_redirects=True
                )
                assert response.status_code < 500
                assert response.mimetype == "application/pdf" or not telling.search(response.text), path
    ann.get("/work/quiz/feedback.pdf", 404)
    course.run("release", "quiz.toml", "--force")
    assert {"2.162", "Correct", "of 12"} <= set(telling.findall(ann.get("/work/quiz").text))


def test_every_change_needs_the_pages_own_proof(web, ann):
    boss, other, before = web.instructor(), web.student("102"), counts(web)
    for endpoint, method, path in routes(web):
        who = boss if is_instructors(endpoint) else ann
        if method == "POST":
            wrong = [(proof, "same-origin") for proof in ("", "é", other.proof)]
            for proof, site in [*wrong, (who.proof, "cross-site")]:
                response = who.client.post(path, data={"proof": proof}, headers={"Sec-Fetch-Site": site})
                assert response.status_code == 403, path
    assert counts(web) == before


def test_a_link_leaves_its_token_in_a_guarded_cookie_alone(course, web, ann):
    course.run("links", "--base-url", "https://stats.example.edu")
    path, client = urlsplit(web.link("007")).path, web.nobody().client
    assert client.get(path, headers={"Sec-Fetch-Dest": "iframe"}).status_code == 403
    response = client.get(path)
    assert response.location == "/"
    assert all(part in response.headers["Set-Cookie"] for part in ("HttpOnly", "SameSite=Lax", "Secure"))
    for each in (
        response,
        ann.get("/"),
        ann.get("/work/quiz"),
        ann.get("/work/quiz/sheet.pdf"),
        ann.get("/x", 404),
    ):
        assert path[-40:].encode() not in each.data
        assert each.headers["Referrer-Policy"] == "no-referrer"
        assert each.headers["Cache-Control"] == "no-store"
        assert "script-src 'self';" in each.headers["Content-Security-Policy"]
    assert path[-40:] not in WithoutTokens().format(logging.makeLogRecord({"msg": f"Failed: {path}"}))


def test_a_changed_token_signs_nobody_in(web):
    mac = web.link("007")[-40:]
    for token in (
        f"2-{mac}",
        f"0-{mac}",
        f"01-{mac}",
        f"1-{mac[:-1]}",
        "1-" + "0" * 40,
        f"{'9' * 30}-{mac}",
        "é",
    ):
        web.nobody().get(f"/link/{token}", 403)


def test_revoking_ends_the_link_and_its_sessions_and_keeps_the_work(course, web, ann):
    old, jose, boss = web.link("007"), web.student("102"), web.instructor()
    new = course.run("links", "--revoke", "007").stdout.strip()
    assert old != new == course.rows("private/links.csv")[0]["url"]
    ann.save(403, mean_a="2")
    web.nobody().get(urlsplit(old).path, 403)
    assert web.student().boxes()["crabs.mean_a"] == "31415"
    boss.get("/instructor")
    course.run("links", "--revoke-instructor")
    boss.get("/instructor", 403)
    jose.get("/")


def test_signing_out_or_leaving_the_class_ends_access(web, ann):
    jose = web.student("102")
    ann.post("/sign-out/student")
    ann.get("/", 403)
    web.course.record.rows("UPDATE students SET standing = 'left' WHERE id = '102'")
    jose.get("/", 403)


def test_students_text_stays_text(course, web, ann):
    web.course.record.rows("UPDATE students SET name = ? WHERE id = '007'", SCRIPT)
    texts = {"mean_a": SCRIPT, "mean_b": f"'>{SCRIPT}", "delta_a": f"$\\text{{{SCRIPT}}}$ {{{{ 7 * 7 }}}}"}
    pages = [str([box["reading"] for box in ann.save(**texts)["boxes"].values()]), ann.get("/work/quiz").text]
    assert ann.boxes()["crabs.mean_b"] == texts["mean_b"]
    course.run("release", "quiz.toml", "--force")
    ann.post("/work/quiz/regrade", item="crabs.mean_a", explanation=SCRIPT)
    course.run("grade", "quiz.toml")
    pages += [ann.get(path).text for path in ("/", "/work/quiz", "/work/quiz/receipt")]
    boss = web.instructor()
    boss.post("/instructor/marking/names")
    desk = [
        "/decisions",
        "/students",
        "/students/1",
        "/questions/crabs.mean_a",
        "/questions/crabs.mean_a/grid",
    ]
    desk += [f"/students/1/crabs.{step}" for step in texts]
    for path in "", "/sheets", "/students/1", "/report", *(f"/desk{each}" for each in desk):
        pages.append(boss.get(f"/instructor/assessments/quiz{path}").text)
    assert not [page for page in pages if "<script>alert" in page]


def test_a_fault_tells_a_student_nothing(course, web, ann, caplog):
    course.run("release", "quiz.toml", "--force")
    text = (course / "quiz.toml").read_text()
    course.write("quiz.toml", re.sub(r"(?m)^(given|steps).*", "", text).replace("lda-crabs", "knn"))
    assert "crabs" not in ann.text("/work/quiz", 500)
    assert "was issued as lda-crabs" in caplog.text


@pytest.mark.parametrize(
    "body",
    [
        b"", b"[]", b"\xff", b"[" * 50_000, b'{"sheet": 1}', b'{"sheet": "", "edits": {"a": "b"}}',
        b'{"sheet": "", "edits": {"a": ["\\ud800", 1]}}', b'{"sheet": "", "edits": {"a": ["", 1e99]}}',
        b'{"sheet": "", "edits": {"a": ["%s", 1]}}' % (b"1" * 20_001),
    ],
    ids=range(9),
)  # fmt: skip
def test_a_malformed_save_is_refused(course, web, body):
    course.write("quiz.toml", 'title = "Q"\nonline = true\n[[problem]]\nid = "knn"')
    ann = web.student()
    headers = {"X-Proof": ann.proof, "Content-Type": "application/json"}
    assert ann.client.post("/work/quiz/save", data=body, headers=headers).status_code == 400


def test_size_and_rate_are_limited_for_one_student_and_not_for_the_address(web, ann):
    ann.save(413, mean_a="1" * 300_000)
    gate = web.app.extensions["gate"]
    gate.saves, gate.strangers = Allowance(0, 3), Allowance(0, 2)
    for status in 200, 200, 429:
        ann.save(status, mean_a="2")
    for status in 403, 403, 429:
        web.nobody().get("/link/guess", status)
    web.student("102").open().save(mean_a="2")


def test_an_allowance_refills_up_to_its_burst():
    now = [0]
    allowance = Allowance(2, 3, lambda: now[0])
    assert [allowance.grants("a") for _ in range(4)] == [True, True, True, False]
    now[0] = 1
    assert [allowance.grants("a") for _ in range(3)] == [True, True, False]
    now[0] = 100
    assert [allowance.grants("a", 4), allowance.grants("a", 3)] == [False, True]
