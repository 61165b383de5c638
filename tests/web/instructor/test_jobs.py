import io
import zipfile
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from autograder.course import links, team

QUIZ = "/assessments/quiz"
OWN = """\
# Own

```{python}
n = int(rng.integers(3, 900))
```

It is << n >>.

## Double it.

```{python}
twice = step(FACTOR * n, Number(decimals=0))
```

So.
"""


def sheet_codes(web):
    return web.course.record.rows("SELECT assessment, code FROM sheets")


def upload(visit, name, text, **more):
    return visit(f"{QUIZ}/answers").send("/upload", files=(name, text), **more)


def test_a_roster_counts_only_once_it_is_confirmed(course, web, visit):
    preview = visit("/class").send("/upload", file=("r.csv", "id,name\n007,Ann Lee\n9,Zoe Wu\n"))
    assert "1 would be added 3 would leave 2 would be in the class" in preview
    assert len(web.course.students()) == 4
    course.run("roster", course.write("more.csv", "id,name\n8,Yan Li\n"), "--add")
    address = preview.response.request.path
    again = preview.send(address, 400)
    assert "imported meanwhile" in again and "4 would leave" in again
    for _ in range(2):
        assert "1 added and 4 left" in again.send(address)
    unclear = visit("/class").send("/upload", file=("r.csv", "Key,Who\n1,Bo Ek\n"))
    assert "Name the right one under “How to read the file”" in unclear
    address = unclear.response.request.path
    visit(f"{address.removeprefix('/instructor')}?id_column=Key&name_column=Who&add=on").send(address)
    assert {each.id for each in web.course.students()} == {"007", "9", "1"}


def test_sheets_are_downloaded_and_reissuing_asks_once_answers_exist(course, web, visit):
    course.crabs()
    sheets = visit(f"{QUIZ}/sheets").send("/issue")
    assert visit(f"{QUIZ}/sheets").send("/issue").download() == sheets.download()
    assert sheets.download() == (course / "handouts/quiz/print.pdf").read_bytes()
    assert zipfile.ZipFile(io.BytesIO(sheets.download(1))).namelist() == [
        "007.pdf",
        "102.pdf",
        "103.pdf",
        "104.pdf",
    ]
    solutions = visit(f"{QUIZ}/sheets").send(
        "/issue", to=f"/instructor{QUIZ}/sheets/solutions", format="html"
    )
    assert b"007,crabs.mean_a,2" in solutions.download(1)
    assert visit(f"{QUIZ}/sheets").send("/spares", count="1").download().startswith(b"%PDF")
    assert "Recorded 1 submission" in upload(visit, "a.csv", "student,item,answer\n007,crabs.mean_a,2\n")
    assert visit(f"{QUIZ}/return").send("/feedback").download().startswith(b"%PDF")
    asked = visit(f"{QUIZ}/sheets").send("/reissue", what="crabs", student="Ann Lee (007)")
    assert "no longer count. Reissue 1 sheet?" in asked
    address, code = asked.response.request.path, sheet_codes(web)
    answers = [asked.send(address, offer="Yes, go on", once=once) for once in ("one tab", "another")]
    assert answers[0].response.request.path == answers[1].response.request.path
    assert "1 sheet was reissued" in answers[0] and sheet_codes(web) != code
    solutions.download(status=404)


def test_a_score_sheet_with_a_known_name_is_a_correction_only_if_the_instructor_says_so(course, visit):
    course.crabs()
    head = "student,item,points\n"
    upload(visit, "scores.csv", head + "007,crabs,5\n")
    asked = upload(visit, "scores.csv", head + "007,crabs,7\n")
    assert "uploaded as scores.csv before" in asked and course.points()["007"] == "5"
    correction = next(part for part in asked.response.text.split('"') if part.startswith("It corrects"))
    asked.send(asked.response.request.path, offer=correction)
    assert (course.points()["007"], course.cases()) == ("7", [])
    assert "imported before" in upload(visit, "scores.csv", head + "007,crabs,7\n")
    asked = upload(visit, "scores.csv", head + "007,crabs,9\n102,crabs,1\n")
    asked.send(asked.response.request.path, offer="It is another file, such as a second marker's")
    assert [case["kind"] for case in course.cases()] == ["conflict"]
    voided = visit(f"{QUIZ}/answers").send("/void", **{"import": "3"})
    assert "Count it again" in voided and course.points()["007"] == "7"


def test_uploads_stay_in_their_folder_and_a_trial_records_nothing(course, visit):
    course.crabs()
    table = "student,item,answer\n007,crabs.mean_a,2\n"
    assert "nothing is recorded" in upload(visit, "../../../problems/a.csv", table, dry_run="on")
    assert [path.parent.parent.name for path in course.path.rglob("a.csv")] == ["uploads"]
    assert "Recorded" not in upload(visit, "notes.docx", b"\0\1\2")
    assert "Nothing has been uploaded" in visit(f"{QUIZ}/answers")


def test_changed_code_moves_marks_only_once_it_is_accepted(course, visit):
    course.write("problems/own.md", OWN.replace("FACTOR", "2"))
    course.run(
        "solutions", course.write("quiz.toml", 'title = "Q"\nproblem = [{ id = "own" }]'), "--format", "html"
    )
    upload(visit, "a.csv", (course / "private/quiz/key.csv").read_text())
    course.write("problems/own.md", OWN.replace("FACTOR", "3"))
    stopped = visit(QUIZ).send("/mark")
    assert "Changed code moves the key of own" in stopped and course.points()["007"] == "1"
    stopped.send(stopped.response.request.path, offer="Accept the changes")
    assert course.points()["007"] == "0"


def test_a_renamed_file_can_keep_its_numbers(course, web, visit):
    course.crabs()
    course.run("generate", "quiz.toml", "--format", "html")
    sheet = sheet_codes(web)
    (course / "quiz.toml").rename(course / "test.toml")
    asked = visit("/assessments/test/sheets").send("/issue", format="html")
    asked.send(asked.response.request.path, offer="Keep the numbers and marks")
    assert sheet_codes(web) == sheet and (course / "handouts/test/007.html").exists()


def test_only_an_instructor_may_send_a_large_request(course, web, serve):
    server = serve()

    def status(link, size):
        with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:
            connection.request("GET", urlsplit(link).path)
            cookie = connection.getresponse().headers["Set-Cookie"].partition(";")[0]
        with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:
            headers = {
                "Cookie": cookie,
                "Content-Length": size,
                "Content-Type": "multipart/form-data; boundary=b",
            }
            body = (
                b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'.ljust(990_000)
                + b"\r\n--b--"
            )
            connection.request(
                "POST", "/instructor/class/upload", body.ljust(size) if size == 10**6 else None, headers
            )
            return connection.getresponse().status

    marker = links.link(web.course, team.add(web.course, "Tess"))
    assert status(server.links["007"], 10**6 + 1) == status(marker, 10**6 + 1) == 413
    assert status(server.links[None], 3 * 10**9) == 413
    assert status(server.links[None], 10**6) == 403  # It was read, and lacks the page's proof.


def test_the_other_downloads_are_the_commands_files(course, visit):
    course.crabs()
    assert visit(f"{QUIZ}/sheets").send("/export", variants="1").download().startswith(b"<?xml")
    assert "from 1 to 1000" in visit(f"{QUIZ}/sheets").send("/export", 400, variants="0")
    blank = visit(f"{QUIZ}/answers").send("/score-sheet").download()
    assert blank == (course / "private/quiz/scores-by-problem.csv").read_bytes()
    upload(visit, "a.csv", "student,item,answer\n007,crabs.mean_a,2 or so I think\n")
    assert "1 case awaits review" in visit(f"{QUIZ}/return").send("/feedback", 400)
    assert (
        visit(f"{QUIZ}/return").send("/results").download()
        == (course / "private/quiz/grades.csv").read_bytes()
    )


def test_links_and_merging(course, web, visit):
    page = visit("/class")
    assert "no address for a server" in page.send("/address", 400, address="stats")
    page.send("/address", address="https://stats.example.edu")
    old = web.link("007")
    assert old in visit("/class/links.csv") and old.startswith("https://stats.example.edu/")
    renewed = page.send("/link", student="007", renew="on")
    assert web.link("007") in renewed and old not in renewed
    assert "Give the id" in page.send("/merge", 400, keep="Alex Kim", other="104")
    assert "3 students" in page.send("/merge", keep="Alex Kim (103)", other="104")


def test_the_server_notices_an_edited_document(course, web, visit):
    course.write("quiz.toml", 'title = "Q"\nproblem = [{ id = "own" }]')
    for title in "Own", "Another title":
        course.write("problems/own.md", OWN.replace("FACTOR", "2").replace("Own", title))
        web.site.files.notice_code()
        assert f"Change them {title}" in visit(QUIZ)


def test_the_release_of_a_paper_exam_says_whether_students_will_see_the_solutions(course, visit):
    course.crabs()
    course.grade("student,1a\n007,0.4\n")
    assert "then see their feedback and the worked solution" in visit(f"{QUIZ}/return")
    course.crabs("online = false")
    assert "Students see nothing through their links" in visit(f"{QUIZ}/return")
