import tomllib

from tests.delivery.conftest import certify, post, start_post  # noqa: F401 (Fixtures.)

MAIL = "/assessments/quiz/mail"


def test_the_server_is_set_and_changed_on_the_page(course, visit):
    course.crabs()
    page = visit(MAIL)
    assert "Give an address" in page.send("/server", 400, host="smtp.example.edu", sender="me")
    page = page.send("/server", host="smtp.example.edu", sender="Me <me@example.edu>", user="me")
    assert "Password of me at smtp.example.edu" in page
    assert "Password" not in page.send("/server", user="", port="465")
    assert tomllib.loads((course / "course.toml").read_text())["mail"] == {
        "host": "smtp.example.edu",
        "sender": "Me <me@example.edu>",
        "port": 465,
    }


def test_feedback_is_shown_first_and_then_sent_once_with_the_typed_password(course, post, visit):  # noqa: F811
    course.crabs()
    course.grade("student,1a\n007,0.4\n")

    def send(password):
        shown = visit(MAIL).send("/preview", password=password)
        assert "To: ann@example.edu" in shown and "José Núñez (102): left out (no result)" in shown
        assert not post.messages and password not in shown.response.text
        return shown.send(shown.response.request.path, offer="Send 1 message")

    assert "refused the login" in send("not it")  # The right one is in the environment.
    assert "1 sent" in send("open sesame")
    assert "nothing to send" in visit(MAIL).send("/preview", password="open sesame")
    assert post.recipients == ["ann"]
