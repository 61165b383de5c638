import pytest

from autograder.lti import calls


def ids(web):
    return [each.id for each in web.course.students()]


def fetch(lms, status=200):
    return lms.instructor.submit("/instructor/lms", "/fetch", status)


def test_all_pages_are_matched_without_doubles_or_test_students(lms, web, platform):
    platform.people |= {
        "test": ("test", "Test Student", "", ""),
        "parent": ("observer", "Pa Lee", "", "pa@example.edu"),
        "new": ("student", "Nia New", "105", "nia@example.edu"),
    }
    lms.connect()
    fetch(lms)
    assert ids(web) == ["007", "102", "103", "104", "105"]
    assert platform.calls.count("roster") == 10
    assert "José Núñez" in lms.launch("jose").page.text
    assert "no sheet" in lms.launch("test", 403).page.text
    assert (
        "no sheet"
        in lms.launch(
            "t", 403, change={"https://purl.imsglobal.org/spec/lti/claim/roles": ["Learner"]}
        ).page.text
    )
    assert len(ids(web)) == 5


def test_a_student_who_joins_late_gets_a_sheet_at_once(course, lms, web, platform):
    course.crabs("online = true")
    lms.connect()
    lms.add_link()
    platform.people["new"] = "student", "Nia New", "", "nia@example.edu"
    assert lms.launch("new").page.request.path == "/work/quiz"
    fetch(lms)
    assert ids(web)[4:] == ["nia@example.edu"]


def test_a_name_or_a_shared_id_signs_nobody_in_until_the_instructor_says(lms, web, platform):
    platform.people["ann"] = "student", "Ann Lee", "", "lee@elsewhere.example"
    platform.people["twin"] = "student", "Bo Twin", "104", "bo@example.edu"
    assert "May be Ann Lee (007)" in lms.connect()
    assert len(ids(web)) == 4
    for user in "ann", "twin":
        assert "confirm who you are" in lms.launch(user, 403).page.text

    def answer(status=200, **typed):
        return lms.instructor.submit(
            "/instructor/lms", "/match", status, **{f"user:{u}": v for u, v in typed.items()}
        )

    assert "not on the roster" in answer(400, ann="nobody")
    assert "for two people" in answer(400, kim2="104", twin="104")
    assert "3 students are matched" in answer(ann="007", kim2="104", twin="New")
    assert "Ann Lee" in lms.launch("ann").page.text
    assert "Bo Twin" in lms.launch("twin").page.text
    assert web.course.directory().find("104").name == "Alex Kim"
    assert len(set(ids(web))) == 5


def test_a_short_or_failed_reply_drops_nobody(lms, web, platform, monkeypatch):
    lms.connect()
    monkeypatch.setattr(calls, "TIMEOUT_SECONDS", 0.2)
    for fault, why in (503, "503: Not today"), (302, "302"), (200, "not as LTI"), ("slow", "did not answer"):
        platform.faults["roster"], platform.calls = [None, fault], []
        assert why in fetch(lms, 400)
        assert "keys" not in platform.calls
    monkeypatch.undo()
    del platform.people["jose"]
    assert "José Núñez (102)" in fetch(lms).split("not on the LMS's roster")[1]
    others, platform.people = platform.people, {}
    fetch(lms)
    assert ids(web) == ["007", "102", "103", "104"]
    lms.instructor.submit("/instructor/lms", "/remove", student=web.course.directory().find("007").key)
    assert ids(web) == ["102", "103", "104"]
    platform.people = others
    fetch(lms)
    assert ids(web) == ["007", "102", "103", "104"]


@pytest.mark.parametrize(("host", "why"), [("127.0.0.1", "was not called"), ("localhost", "no end")])
def test_a_next_page_elsewhere_or_in_a_circle_is_not_followed(lms, platform, host, why):
    lms.connect()
    platform.next_page, platform.calls = f"http://{host}:{platform.server.port}/c1/roster", []
    assert why in fetch(lms, 400)
    assert platform.calls.count("roster") == 1


def test_a_student_whom_the_instructor_removed_stays_out(course, lms, web):
    lms.connect()
    course.run("roster", course.write("short.csv", "id\n007\n103\n104\n"))
    fetch(lms)
    assert "no longer" in lms.launch("jose", 403).page.text


def test_a_match_stands_against_a_stale_form(lms):
    lms.connect()
    assert "0 students are matched" in lms.instructor.post(
        "/instructor/lms/courses/1/match", back="/instructor/lms", **{"user:ann": "103"}
    )
    assert "Ann Lee" in lms.launch("ann").page.text


def test_a_namesake_with_an_id_of_their_own_is_a_new_student(lms, web, platform):
    lms.connect()
    platform.people["kim3"] = "student", "Alex Kim", "105", ""
    lms.launch("kim3")
    assert ids(web)[4:] == ["105"]


def test_an_assistant_who_left_the_lms_is_signed_out(lms, platform):
    lms.connect()
    assistant = lms.launch("a")
    fetch(lms)
    assistant.get("/instructor/marking")
    del platform.people["a"]
    fetch(lms)
    assistant.get("/instructor/marking", 403)
    lms.instructor.get("/instructor/marking")
