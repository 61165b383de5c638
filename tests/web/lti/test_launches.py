import time
from urllib.parse import urlsplit

import jwt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course import links
from autograder.lti import launches
from autograder.lti.calls import origin
from autograder.record import lms as recorded
from autograder.record import staff

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
both = pytest.mark.parametrize("platform", ["canvas", "moodle"], indirect=True)


def framers(response):
    return response.headers["Content-Security-Policy"].split("frame-ancestors ")[1].split(";")[0]


@both
def test_from_an_invitation_to_everyone_on_their_own_page(course, lms):
    course.crabs("online = true")
    lms.register()
    asking = lms.launch("t", 403, choose=True).page.text
    assert "not connected" in lms.launch("ann", 403).page.text
    code = asking.split("with the code ")[1][:6]
    assert f"{code} Stats <101> Tess Teague, tess@example.edu" in lms.instructor.text("/instructor/lms")
    lms.instructor.submit("/instructor/lms", "/confirm")
    assert lms.add_link()["lineItem"] == {"label": "Quiz", "scoreMaximum": 12, "tag": "quiz/0"}

    ann = lms.launch("ann")
    assert ann.page.request.path == "/work/quiz"
    assert "Ann Lee" in ann.page.text
    ann.get("/instructor", 403)
    ann.get("/instructor/lms", 403)
    assert "Only the course" in lms.launch("ann", 403, choose=True).page.text
    assert lms.launch("t").page.request.path == "/instructor/assessments/quiz"
    lms.launch("a").get("/instructor/lms", 403)
    lms.launch("a")
    roles = [(each.name, each.role) for each in staff.load(lms.web.course.record)]
    assert roles[1:] == [("Tess Teague", "instructor"), ("Abe Aide", "marker")]
    assert [each.id for each in lms.web.course.students()] == ["007", "102", "103", "104"]


def test_a_link_follows_its_assessment_to_a_new_name(course, lms):
    course.crabs("online = true")
    lms.connect()
    lms.add_link()
    course.run("rename", "quiz.toml", "first")
    course.crabs("online = true")
    assert lms.launch("ann").page.request.path == "/work/first"


def test_bad_launches_are_refused_and_sign_nobody_in(lms, platform):
    lms.connect()
    key, past = {"kid": "first"}, int(time.time()) - 120
    cases = [
        ("signature", {"sign": lambda claims: jwt.encode(claims, platform.keys("other"), "RS256", key)}),
        (
            "signature",
            {"sign": lambda claims: jwt.encode(claims, platform.keys("other"), "RS256", {"kid": "x"})},
        ),
        ("RS256", {"sign": lambda claims: jwt.encode(claims, None, "none", key)}),
        ("RS256", {"sign": lambda claims: jwt.encode(claims, "s" * 40, "HS256", key)}),
        ("damaged", {"sign": lambda claims: "é.b.c"}),
        ("another LMS", {"change": {"iss": platform.url[:-1]}}),
        ("another tool", {"change": {"aud": "other"}}),
        ("another tool", {"change": {"aud": [platform.client_id, "other"]}}),
        ("another tool", {"change": {"azp": "other"}}),
        ("expired", {"change": {"exp": past}}),
        ("incomplete", {"change": {"exp": None}}),
        ("future", {"change": {"iat": past + 999}}),
        ("another login", {"change": {"nonce": "mine"}}),
        ("lacks", {"change": {"sub": None}}),
        ("kind", {"change": {f"{CLAIM}version": "1.1"}}),
        ("not connected", {"change": {f"{CLAIM}deployment_id": "d2"}}),
        ("not connected", {"context": "c2"}),
        ("Only the course", {"change": {f"{CLAIM}roles": []}}),
    ]
    for why, how in cases:
        visitor = lms.launch("ann", 403, **how)
        assert why in visitor.page.text
        assert not [each for each in visitor.page.headers.getlist("Set-Cookie") if "student" in each]
    assert platform.calls.count("keys") == 1
    lms.launch("t", 403, context="c2").get("/instructor", 403)
    lms.launch("ann", change={"aud": [platform.client_id, "other"], "azp": platform.client_id})


def test_a_launch_serves_once_in_its_own_browser_and_in_time(lms, web, monkeypatch):
    lms.connect()
    ann = web.nobody()

    def refusal(visitor, form):
        response = visitor.client.post("/lti/launch", data=form)
        assert response.status_code == 403
        return response.text

    form = lms.form(ann, "ann")
    assert ann.client.post("/lti/launch", data=form).status_code == 303
    assert "used before" in refusal(ann, form)
    assert "another browser" in refusal(web.nobody(), lms.form(ann, "ann"))
    assert "did not start here" in refusal(ann, form | {"state": form["state"].replace("-", "-9", 1)})
    assert "did not start here" in refusal(ann, {})
    assert "login_required" in refusal(ann, {"state": form["state"], "error": "login_required"})
    monkeypatch.setattr(launches, "LOGIN_SECONDS", -1)
    assert "expired" in refusal(ann, lms.form(ann, "ann"))
    for change in {"iss": "https://other.example"}, {"client_id": "other"}:
        assert (
            ann.client.post("/lti/login", data=lms.platform.login_fields("ann") | change).status_code == 403
        )


def test_the_platform_can_change_its_key(lms, platform, monkeypatch):
    lms.connect()
    monkeypatch.setattr(launches, "_KEYS_PAUSE_SECONDS", 0)
    platform.key_id = "other"
    lms.launch("ann")


def test_choosing_a_link_needs_no_cookie_and_signs_nobody_in(lms, web):
    lms.connect()
    frame = web.nobody()
    assert frame.client.post("/lti/launch", data=lms.form(web.nobody(), "t", choose=True)).status_code == 200
    frame.get("/instructor", 403)


def test_only_the_platform_may_frame_and_only_the_lti_pages(lms, web, platform):
    lms.connect()
    framed = web.nobody().client.post("/lti/login", data=platform.login_fields("ann"))
    assert "Open in a new window" in framed.text
    assert framers(framed) == framers(lms.launch("t", choose=True).page) == platform.url
    assert framers(lms.launch("ann").page) == framers(lms.launch("t").page) == "'none'"
    assert framers(web.nobody().get("/lti/login?iss=x", 403)) == "'none'"


def test_registration_needs_an_invitation_for_that_platform_and_uses_it_up(lms, web, platform):
    lms.register(403, "/lti/register/0-" + "0" * 40)
    old, invitation = lms.invite(), lms.invite()
    lms.register(403, old)
    elsewhere = f"http://127.0.0.1:{platform.server.port}/configuration"
    assert "no other LMS" in lms.register(400, invitation, elsewhere).text
    assert platform.calls == []
    platform.faults["register"] = [500]
    assert "Not today" in lms.register(400, invitation).text
    assert "registered.js" in lms.register(200, invitation).text
    assert "used up" in lms.register(200, invitation).text
    assert platform.calls.count("register") == 2
    assert "public" in str(platform.tool)
    assert "d" not in web.nobody().get("/lti/keys").json["keys"][0]


def test_a_real_server_talks_only_https_to_other_computers(lms, web):
    links.remember_url(web.course, "https://stats.example.edu")
    for site in "http://lms.example.edu", "https://localhost", "https://a@b", "":
        assert "is no address" in lms.instructor.submit("/instructor/lms", "/invite", 400, site=site)
    links.remember_url(web.course, "http://stats.example.edu")
    assert "behind HTTPS" in lms.instructor.submit("/instructor/lms", "/invite", 400, site="lms.example.edu")


def test_registering_by_hand(lms, web, platform):
    page, administrator = lms.invite(), web.nobody()
    assert "http://127.0.0.1:8000/lti/keys" in administrator.text(page)
    urls = {"login_url": "auth", "keys_url": "keys", "token_url": "token"}
    typed = {name: f"{platform.url}/{end}" for name, end in urls.items()}
    typed |= {"issuer": f" {platform.url} ", "client_id": platform.client_id}
    assert "is no address" in administrator.submit(page, page, 400, **typed | {"keys_url": "keys"})
    assert "Fill this in" in administrator.submit(page, page, 400, **typed | {"client_id": ""})
    assert "is registered" in administrator.submit(page, page, **typed)
    assert "has been used" in administrator.post(page, 400, **typed | {"client_id": "other"})
    [registered] = recorded.platforms(web.course.record).values()
    assert (registered.issuer, registered.token_audience) == (platform.url, typed["token_url"])


def test_a_disconnected_course_and_removed_staff_stay_out(lms, web):
    lms.connect()
    lms.launch("a")
    staff.remove(web.course.record, staff.load(web.course.record)[-1])
    assert "removed" in lms.launch("a", 403).page.text
    lms.instructor.submit("/instructor/lms", "/disconnect")
    lms.launch("ann", 403)


@given(st.lists(st.sampled_from([*"@\\/?#:. \n[]%aB", "lms.edu", ":443", ":80"]), max_size=6).map("".join))
def test_an_origin_is_the_host_that_a_url_parser_finds(rest):
    if found := origin(url := f"https://lms.edu{rest}"):
        assert urlsplit(found).hostname == urlsplit(url).hostname
        assert (urlsplit(found).port or 443) == (urlsplit(url).port or 443)


def test_a_browser_that_blocks_cookies_in_frames_reaches_the_sheet(course, platform, serve, context, audit):
    course.crabs("online = true")
    server, page = serve(), context.new_page()
    restriction = {"disableThirdPartyCookieMetadata": True, "disableThirdPartyCookieHeuristics": True}
    session = context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setCookieControls", {"enableThirdPartyCookieRestriction": True, **restriction})
    keys = context.request.get(f"{server.url}/lti/keys").json()
    platform.tool_keys = lambda: keys
    page.goto(server.links[None])
    page.get_by_role("link", name="LMS", exact=True).click()
    page.get_by_label("The address at which").fill(platform.url)
    page.get_by_role("button", name="Make an invitation").click()
    page.goto(invitation := page.inner_text("#invitation"))
    audit(page)
    page.goto(
        f"{invitation}?openid_configuration={platform.url}/configuration&registration_token=for-registering"
    )
    page.goto(f"{platform.url}/course/t?choose")
    page.frame_locator("iframe").get_by_text("with the code").wait_for()
    page.goto(f"{server.url}/instructor/lms")
    audit(page)
    page.get_by_role("button", name="This is my course").click()
    page.goto(f"{platform.url}/course/t?choose")
    with page.expect_request(f"{platform.url}/back") as answer:
        page.frame_locator("iframe").get_by_role("button", name="Choose Quiz").click()
    platform.add_link(answer.value.post_data_json["JWT"])
    assert not [each for each in context.cookies() if each["name"].startswith("lti-")]
    context.clear_cookies()
    page.goto(f"{platform.url}/course/ann")
    with context.expect_page() as opened:
        page.frame_locator("iframe").get_by_text("Open in a new window").click()
    opened.value.wait_for_url(f"{server.url}/work/quiz")
    assert "Ann Lee" in opened.value.inner_text("nav")
