import email
import email.policy
import socket
import ssl
import subprocess
from functools import cache

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


class Post:
    """A real mail server on loopback. The hooks may return a reply in place of the usual one."""

    def __init__(self):
        self.messages = []
        self.login_refusal = None
        self.on_recipient = lambda session, address: None
        self.on_data = lambda server, address: None
        self.after_data = lambda server, address: None

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if reply := self.on_recipient(session, address):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        [address] = envelope.rcpt_tos
        if reply := self.on_data(server, address):
            return reply
        self.messages.append(
            (address, email.message_from_bytes(envelope.content, policy=email.policy.default))
        )
        self.after_data(server, address)
        return "250 OK"

    @property
    def recipients(self):
        return [address.removesuffix("@example.edu") for address, _ in self.messages]


@pytest.fixture(scope="session")
def certify(tmp_path_factory):
    """Makes a certificate for a name, and its key."""

    @cache
    def make(name):
        folder = tmp_path_factory.mktemp("tls")
        command = (
            "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=post -keyout key.pem -out public.pem "
            f"-addext subjectAltName={name} -addext keyUsage=digitalSignature,keyCertSign"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        return folder / "public.pem", folder / "key.pem"

    return make


@pytest.fixture
def start_post(course, certify, monkeypatch):
    """Starts a server, and names it in course.toml. A setting of None is left out."""
    controllers = []
    monkeypatch.setenv("AUTOGRADER_SMTP_PASSWORD", "open sesame")

    def check(server, session, envelope, mechanism, login):
        if refusal := server.event_handler.login_refusal:
            return AuthResult(success=False, handled=False, message=refusal)
        return AuthResult(success=(login.login, login.password) == (b"mt", b"open sesame"), handled=False)

    def start(offers="starttls", certified="IP:127.0.0.1", **settings):
        certificate = certify(certified)
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(*certificate)
        options = {
            "starttls": {"tls_context": tls, "require_starttls": True, "auth_required": True},
            "tls": {"ssl_context": tls, "auth_require_tls": False},
            "plain": {"auth_require_tls": False},
        }[offers]
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        post = Post()
        controllers.append(
            Controller(post, "127.0.0.1", port, authenticator=check, ready_timeout=30, **options)
        )
        controllers[-1].start()
        course.write("ca.pem", certificate[0].read_bytes())
        usual = {"host": "127.0.0.1", "port": port, "sender": "Dr Téague <mt@example.edu>", "user": "mt"}
        settings = usual | {"ca_file": "ca.pem"} | settings
        lines = [f"{name} = {value!r}" for name, value in settings.items() if value is not None]
        course.write("course.toml", "\n".join(['title = "Statistics"', "[mail]", *lines]))
        return post

    yield start
    for controller in controllers:
        controller.stop()


@pytest.fixture
def post(start_post):
    return start_post()
