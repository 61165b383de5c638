"""The mail server, spoken to only over verified TLS."""

import re
import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.course.settings import MailSettings
from autograder.errors import AutograderError

_TIMEOUT_SECONDS = 120
_IMPLICIT_TLS_PORT = 465
_OK, _FORWARDED, _CLOSING = 250, 251, 421
# Replies that are about the account, whichever step they answer, so the next message would get them too.
_ACCOUNT_FAULTS = {
    r"\b5\.7\.30\b.*basic auth|\b5\.7\.139\b.*disabled": (
        "Microsoft 365 has switched off login by password, so no password will work. "
        "Ask your IT service for a mail relay, and name it as the host under [mail]."
    ),
    r"\b5\.(2\.252|7\.60|1\.[78])\b|SendAsDenied|sender address rejected": (
        "It does not let this user send from that address. Correct sender under [mail]."
    ),
    r"\b4\.4\.2\b.*\brate\b|\b[45]\.4\.5\b|rate.?limit|SubmissionQuotaExceeded": (
        "It limits how much you send. Set a pause in seconds under [mail], such as pause = 3, "
        "and run this again later to go on."
    ),
    r"\b5\.2\.25\d\b": "It has blocked the account for a while. Ask your IT service.",
}


class Refused(Exception):
    """The server has said that it does not take this message."""


class AccountRefused(AutograderError):
    """The server has said that it takes neither this message nor the next."""


class Server:
    """Nothing can be delivered before `hand_over`, so the steps up to it are safe to repeat."""

    def __init__(self, settings: MailSettings, folder: Path, password: Callable[[], str]) -> None:
        self.settings, self.password, self.name = settings, password, f"{settings.host}:{settings.port}"
        self._smtp: smtplib.SMTP | None = None
        try:
            self._tls = ssl.create_default_context(
                cafile=folder / settings.ca_file if settings.ca_file else None
            )
        except OSError as error:
            raise AutograderError(
                f"course.toml (mail ca_file): {settings.ca_file} is no file of certificates in PEM format."
            ) from error

    def quit(self) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()

    def close(self) -> None:
        if self._smtp:
            self._smtp.close()
        self._smtp = None

    def address(self, sender: str, recipient: str) -> None:
        """Start a message. Servers end a session after a pause or so many messages, so a new one is tried."""
        if self._smtp:
            try:
                self._smtp.rset()
                return self._envelope(self._smtp, sender, recipient)
            except OSError:
                self.close()
        with self._faults():
            return self._envelope(self._connect(), sender, recipient)

    def hand_over(self, message: bytes) -> None:
        """After any error but a refusal, the message may or may not be delivered."""
        assert self._smtp
        with self._faults():
            try:
                code, reply = self._smtp.data(message)
            except smtplib.SMTPDataError as error:
                raise self._refusal(error.smtp_code, error.smtp_error) from error
            if 400 <= code < 600:
                raise self._refusal(code, reply)
            if code != _OK:
                raise smtplib.SMTPResponseException(code, reply)

    def _envelope(self, smtp: smtplib.SMTP, sender: str, recipient: str) -> None:
        code, reply = smtp.mail(sender)
        if code != _OK:
            raise smtplib.SMTPSenderRefused(code, reply, sender)
        code, reply = smtp.rcpt(recipient)
        if code == _CLOSING:
            raise smtplib.SMTPResponseException(code, reply)
        if code not in (_OK, _FORWARDED):
            raise self._refusal(code, reply)

    def _refusal(self, code: int, reply: bytes | str) -> Refused | AccountRefused:
        said = _said(code, reply)
        if fault := _account_fault(said):
            return AccountRefused(f"The mail server {self.name} {fault}")
        return Refused(said)

    def _connect(self) -> smtplib.SMTP:
        settings = self.settings
        password = self.password() if settings.user else ""
        if not (settings.user + password).isascii():
            raise AutograderError("The mail user and password must be in ASCII. Ask for an app password.")
        place = settings.host, settings.port
        if settings.security == "tls" or (settings.security is None and settings.port == _IMPLICIT_TLS_PORT):
            self._smtp = smtplib.SMTP_SSL(*place, timeout=_TIMEOUT_SECONDS, context=self._tls)
        else:
            self._smtp = smtplib.SMTP(*place, timeout=_TIMEOUT_SECONDS)
            self._smtp.starttls(context=self._tls)
        self._smtp.ehlo_or_helo_if_needed()
        if settings.user:
            self._smtp.login(settings.user, password)
        return self._smtp

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, UnicodeError) as error:
            self.close()
            raise AutograderError(f"The mail server {self.name} {_explain(error)}") from error


def _account_fault(said: str) -> str | None:
    fixes = (fix for pattern, fix in _ACCOUNT_FAULTS.items() if re.search(pattern, said, re.IGNORECASE))
    return next((f"said {said.rstrip('.')}. {fix}" for fix in fixes), None)


def _explain(error: Exception) -> str:
    match error:
        case smtplib.SMTPResponseException() if fault := _account_fault(
            _said(error.smtp_code, error.smtp_error)
        ):
            return fault
        case ssl.SSLCertVerificationError():
            return (
                f"has a certificate that can't be trusted: {error.verify_message.rstrip('.')}. Check the host "
                "under [mail]. If your institution signs its own certificates, set ca_file."
            )
        case smtplib.SMTPNotSupportedError():
            return f"can't be used: {error} Mail is sent only over TLS. Check port and user under [mail]."
        case smtplib.SMTPAuthenticationError():
            return f"refused the login ({_said(error.smtp_code, error.smtp_error)}). Check user and the password."
        case smtplib.SMTPResponseException():
            return f"said {_said(error.smtp_code, error.smtp_error)}. Check sender and user under [mail], or try later."
    return f"can't be reached, or hung up: {error}. Check host, port and security under [mail]."


def _said(code: int, reply: bytes | str) -> str:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return " ".join(f"{code} {text}".split())
