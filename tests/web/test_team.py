import re

from tests.web.conftest import Visitor

STAFF = "/instructor/staff"


def link_in(text):
    return re.search(r"http\S+/link/\S+", text)[0]


def test_staff_are_added_changed_and_removed_on_the_page(course, web):
    course.crabs()
    boss = web.instructor()
    tess = Visitor(web.app, link_in(boss.submit(STAFF, "/staff", name=" Tess  Okafor", role="instructor")))
    assert "/link/" not in tess.text(STAFF)
    assert "Name tess okafor is on the staff already" in boss.submit(STAFF, "/staff", 400, name="tess okafor")
    assert "shut you out" in tess.post(f"{STAFF}/2/remove", 400)
    boss.submit(STAFF, "/2", name="Tess", role="marker")
    assert "for instructors" in tess.text(STAFF, 403)
    new = link_in(boss.post(f"{STAFF}/2/link", back=STAFF))
    assert "Open your staff link" in tess.text(STAFF, 403)
    boss.submit(STAFF, "/2", role="instructor")
    tess = Visitor(web.app, new)
    boss.post(f"{STAFF}/2/remove")
    tess.get(STAFF, 403)


def test_the_command_does_the_same(course, web):
    first = course.run("staff", "Tess", "--role", "instructor").stdout
    assert course.run("staff", "tess").stdout == first != course.run("staff", "Tess", "--revoke").stdout
    course.run("staff", "Instructor", "--remove")
    assert (course / "private/instructor-link.txt").read_text() == course.run("staff", "Tess").stdout
    for last in ["--remove"], ["--role", "marker"]:
        assert "only instructor" in course.run("staff", "Tess", *last, status=1).stderr
    assert "Did you mean 'Tess'?" in course.run("staff", "Tes", status=1).stderr
    assert course.run("staff").stdout == "Tess (instructor)\n"
