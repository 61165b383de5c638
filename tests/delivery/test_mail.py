import io
import subprocess
import sys
from email import message_from_bytes, policy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from autograder import Course, Exam
from autograder.delivery import Mail, State
from autograder.delivery.addresses import is_address
from autograder.delivery.letters import Letter, read_sender

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")
EVERYONE = ["ann", "jose", "akim1", "akim2"]
DATA_PROBLEM = """
from autograder import Number, Problem

problem = Problem("sample", title="A sample", text="Load your data.")


@problem.draw
def draw(rng):
    return {"x": rng.integers(1, 1000, size=5).tolist()}


@problem.data
def data(x):
    return {"x": x}


@problem.step(Number(decimals=1), ask="Add up the values.", work="Add them.")
def total(x):
    return sum(x)
"""


def mail(course, what, *options, status=0):
    return course.run("mail", "quiz.toml", "--what", what, "--format", "html", *options, status=status).output


def send(course, what, *options, status=0):
    mail(course, what, *options)
    return mail(course, what, *options, "--send", status=status)


def attached(message):
    return {part.get_filename(): part.get_payload(decode=True) for part in message.iter_attachments()}


@pytest.fixture
def quiz(course):
    course.crabs()
    return course


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_each_student_gets_their_own_sheet_once(course, start_post, security):
    post = start_post(security, security=security)
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "lda-crabs"')
    course.run("generate", "quiz.toml", "--format", "html")
    sheets = [(course / f"handouts/quiz/{id}.html").read_bytes() for id in ("007", "102", "103", "104")]
    course.write("handouts/quiz/007.html", sheets[1])

    preview = mail(course, "sheet")
    assert "akim2@example.edu" in preview and "Hello Ann Lee," in preview and not post.messages
    assert "4 sent." in mail(course, "sheet", "--send")
    assert post.recipients == EVERYONE
    assert [list(attached(message).values()) for _, message in post.messages] == [[sheet] for sheet in sheets]
    assert "José Núñez" in post.messages[1][1].get_body().get_content()
    assert post.messages[0][1]["From"] == "Dr Téague <mt@example.edu>"

    course.write("templates/mail/sheet.txt", "Subject: Other words\n\nHere it is.")
    assert "4 sent before." in send(course, "sheet")
    course.run("reissue", "quiz.toml", "--student", "103")
    send(course, "sheet")
    assert post.recipients == [*EVERYONE, "akim1"] and post.messages[-1][1]["Subject"] == "Other words"
    assert b"open sesame" not in b"".join(p.read_bytes() for p in course.path.rglob("*") if p.is_file())


def test_data_files_go_with_the_sheet(course, post):
    course.write("problems/sample.py", DATA_PROBLEM)
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "sample"')
    course.run("generate", "quiz.toml", "--format", "html")
    send(course, "sheet", "--student", "102")
    [(_, message)] = post.messages
    assert attached(message)["102-sample.csv"] == (course / "handouts/quiz/102-sample.csv").read_bytes()


def test_only_what_was_previewed_is_sent(quiz, post):
    assert "4 not previewed" in mail(quiz, "sheet", "--send", status=1)
    mail(quiz, "sheet")
    quiz.run(
        "roster",
        "--add",
        quiz.write("new.csv", "id,name,email\n007,Ann Lee,lee@example.edu\n9,Bo Li,bo@example.edu"),
    )
    quiz.run("generate", "quiz.toml", "--format", "html")
    assert "3 sent" in mail(quiz, "sheet", "--send", status=1)
    mail(quiz, "sheet")
    quiz.write("templates/mail/sheet.txt", "Subject: Other words\n\nHere it is.")
    mail(quiz, "sheet", "--send", status=1)
    assert post.recipients == EVERYONE[1:]


def test_feedback_waits_for_review_and_follows_regrades(quiz, post):
    quiz.run("grade", "quiz.toml", quiz.write("a.csv", "student,1a\n007,0.4\n102,about a half or so\n"))
    assert "1 case awaits review" in mail(quiz, "feedback", status=1)
    quiz.run("mark", "quiz.toml", "0", "--student", "102", "--item", "1a", "--reason", "No number")
    for options in [], ["--send"]:
        quiz.run("mail", "quiz.toml", "--what", "feedback", *options)
    assert post.recipients == ["ann", "jose"]
    text = (
        PdfReader(io.BytesIO(attached(post.messages[0][1])["quiz-feedback-007.pdf"])).pages[0].extract_text()
    )
    assert "Ann Lee" in text and "1 of 12 points" in text

    quiz.run("mark", "quiz.toml", "1", "--student", "102", "--item", "1a", "--reason", "Near enough")
    send(quiz, "feedback")
    quiz.run("undo", "quiz.toml", "2")
    send(quiz, "feedback")
    assert post.recipients == ["ann", "jose", "jose", "jose"]
    assert post.messages[-1][1]["Subject"] == "Statistics: Quiz, your feedback (updated)"


def test_no_solution_goes_to_a_student_who_can_still_hand_in(course, post):
    course.write("quiz.toml", 'title = "Quiz"\ndeadline = 2020-01-01\n[[problem]]\nid = "lda-crabs"')
    course.run("generate", "quiz.toml", "--format", "html")
    course.run("grade", "quiz.toml", course.write("a.csv", "student,item,points\n007,1,4\n102,1,4\n"))
    course.run("extend", "quiz.toml", "102", "2999-01-01")
    assert "deadline has not passed" in send(course, "feedback")
    assert post.recipients == ["ann"]


def test_no_solution_goes_out_while_a_classmate_can_hand_in_the_same_problem(course, post):
    course.crabs("deadline = 2020-01-01")
    course.run("grade", "quiz.toml", course.write("a.csv", "student,1a\n007,0.4\n"))
    course.run("extend", "quiz.toml", "102", "2999-01-01")
    assert "José Núñez (102) can still hand in" in " ".join(send(course, "feedback").split())
    assert not post.messages
    send(course, "feedback", "--force")
    assert post.recipients == ["ann"]


def test_links_need_a_public_address_and_are_sent_anew_when_revoked(quiz, post):
    assert "--base-url" in mail(quiz, "link", status=1)
    quiz.run("links", "--base-url", "https://stats.example.edu")
    send(quiz, "link")
    for row, (address, message) in zip(quiz.rows("private/links.csv"), post.messages, strict=True):
        assert address == row["email"] and row["url"] in message.get_content()
    quiz.run("links", "--revoke", "102")
    send(quiz, "link")
    assert post.recipients == [*EVERYONE, "jose"]


@pytest.mark.parametrize(
    ("settings", "said"), [("versions = 2", "no personal sheet"), ("opens = 2999-01-01", "not opened")]
)
def test_some_sheets_are_not_for_mailing(course, post, settings, said):
    course.crabs(settings)
    assert said in mail(course, "sheet", status=1)


def test_nobody_gets_mail_at_a_doubtful_address(course, start_post):
    post = start_post(address="{login}@example.edu")
    roster = (
        "id,name,login,email,status\n"
        "1,Ok Pattern,okay,,\n"
        '2,"Eve\nBcc: spy@example.edu",eve,eve@example.edu,\n'
        "3,Own Address,own,Twin@example.edu,\n"
        "4,Same By Pattern,twin,,\n"
        "5,Sus Pended,sus,,suspended\n"
        '6,Two Addresses,two,"a@example.edu,b@example.edu",\n'
        "8,No Login,,,\n"
    )
    course.crabs()
    course.run("roster", course.write("roster.csv", roster))
    course.crabs()
    said = send(course, "sheet")
    assert post.recipients == ["okay", "eve"] and "Bcc" not in post.messages[1][1]
    for reason in "also the address of Own Address", "suspended", "not one plain address", "no address":
        assert reason in said
    assert "left the class" in send(course, "sheet", "--student", "007")
    assert len(post.messages) == 2


@given(st.text(), st.from_regex(r"[a-c=?,<>\n. ]{0,5}@[a-c]\.[a-c,\n]{1,3}", fullmatch=True))
def test_no_text_adds_a_header_or_a_recipient(text, address):
    subject = f"{text}\r\nBcc: x@example.edu =?utf-8?q?=0D=0ACc:_y@example.edu?="
    address = address if is_address(address) else "a@example.edu"
    letter = Letter(read_sender("mt@example.edu"), address, subject, text, [])
    message = message_from_bytes(bytes(letter.message()), policy=policy.default)
    assert not {"Bcc", "Cc"} & set(message.keys()) and not message.defects
    assert [each.addr_spec for each in message["To"].addresses] == [address]


@pytest.mark.parametrize(
    ("offers", "settings", "said"),
    [
        ("plain", {}, "only over TLS"),
        ("starttls", {"ca_file": None}, "can't be trusted"),
        ("tls", {"ca_file": None, "security": "tls"}, "can't be trusted"),
        ("starttls", {"certified": "DNS:post.example"}, "mismatch"),
        ("starttls", {"user": "someone"}, "refused the login"),
        ("starttls", {"user": None}, "530"),
        ("starttls", {"security": "tls"}, "Check host, port and security"),
        ("starttls", {"ca_file": "quiz.toml"}, "no file of certificates"),
    ],
)
def test_a_bad_connection_sends_nothing_and_leaves_no_doubt(quiz, start_post, offers, settings, said):
    post = start_post(offers, **settings)
    assert said in send(quiz, "sheet", status=1)
    assert not post.messages and "4 to send" in mail(quiz, "sheet")


def test_without_a_terminal_the_password_must_be_in_the_environment(quiz, post, monkeypatch):
    monkeypatch.delenv("AUTOGRADER_SMTP_PASSWORD")
    assert "AUTOGRADER_SMTP_PASSWORD" in send(quiz, "sheet", status=1)


def test_refused_messages_are_retried_and_the_others_go_on(quiz, post):
    post.on_recipient = lambda _, address: address.startswith("ann") and "550 No such user"
    post.on_data = lambda _, address: address.startswith("akim1") and "451 Try later"
    said = send(quiz, "sheet", status=1)
    assert "550 No such user" in said and "451 Try later" in said
    post.on_recipient = post.on_data = lambda *_: None
    mail(quiz, "sheet", "--send")
    assert post.recipients == ["jose", "akim2", "ann", "akim1"]


@pytest.mark.parametrize("step", ["on_recipient", "on_data"])
@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ("554 5.2.252 SendAsDenied; mt is not allowed to send as other", "Correct sender"),
        ("421 4.4.2 Message submission rate for this client has exceeded the configured limit", "pause = 3"),
    ],
)
def test_a_refusal_of_the_account_stops_at_once_and_leaves_no_doubt(quiz, post, step, reply, advice):
    tried = []
    setattr(post, step, lambda _, address: tried.append(address) or reply)
    assert advice in send(quiz, "sheet", status=1)
    assert tried == ["ann@example.edu"]
    setattr(post, step, lambda *_: None)
    mail(quiz, "sheet", "--send")
    assert post.recipients == EVERYONE


def test_the_password_is_not_blamed_when_login_by_password_is_off(quiz, post):
    post.login_refusal = "550 5.7.30 Basic authentication is not supported for Client Submission."
    said = send(quiz, "sheet", status=1)
    assert "no password will work" in said and "Check user" not in said


def test_a_limit_per_session_leads_to_a_new_one(quiz, post):
    sessions = []
    post.on_recipient = lambda session, _: "421 Enough" if session in sessions else sessions.append(session)
    send(quiz, "sheet")
    assert post.recipients == EVERYONE and len(sessions) == 4


def test_a_lost_answer_is_not_followed_by_a_second_copy(quiz, post):
    post.after_data = lambda server, address: address.startswith("jose") and server.transport.abort()
    assert "may have gone out" in send(quiz, "sheet", status=1)
    assert "perhaps sent: José" in mail(quiz, "sheet", "--send")
    assert post.recipients == EVERYONE


def test_after_a_kill_a_second_copy_needs_the_instructors_word(quiz, post):
    mail(quiz, "sheet")
    arguments = "mail", "quiz.toml", "--what", "sheet", "--format", "html", "--send"
    post.after_data = lambda _, address: address.startswith("jose") and process.kill()
    code = "from autograder.cli import main; main()"
    process = subprocess.Popen([sys.executable, "-c", code, *arguments], cwd=quiz.path)
    assert process.wait() != 0 and post.recipients == ["ann", "jose"]

    assert "--again 102" in send(quiz, "sheet")
    mail(quiz, "sheet", "--again", "102", "--send")
    assert post.recipients == EVERYONE
    send(quiz, "sheet", "--again", "102")
    mail(quiz, "sheet", "--again", "102", "--send")
    assert post.recipients == [*EVERYONE, "jose"]


def test_two_commands_at_once_send_each_message_once(quiz, post):
    with Course(quiz.path) as one, Course(quiz.path) as other:
        first, second = (Mail(Exam(course, "quiz.toml"), "sheet", ["html"]) for course in (one, other))
        first.preview()
        outcomes = first.send(report=lambda outcome: outcome.student.id == "007" and second.send())
    assert post.recipients == EVERYONE
    assert [outcome.state for outcome in outcomes] == [State.SENT, *[State.BEFORE] * 3]
