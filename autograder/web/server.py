"""Runs the application on waitress."""

import logging
import re
import secrets
import socket
import sys
from contextlib import suppress
from copy import copy
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask
from werkzeug.http import parse_cookie

from autograder.course import links
from autograder.errors import AutograderError
from autograder.record.staff import Role, Staff
from autograder.web.app import create_app
from autograder.web.caller import THREADS, cookie_name
from autograder.web.limits import MAX_PHOTOS_BYTES, MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES
from autograder.web.preparing import keep_prepared
from autograder.web.sending import keep_sending
from autograder.web.site import Site

_OPEN_FILES = 4096
_CONNECTIONS = 500 if sys.platform == "win32" else 2000  # Windows can watch no more than 512 sockets.


class Server:
    """Listens from the moment it is made. Port 0 means any that is free."""

    def __init__(self, site: Site, host: str = "127.0.0.1", port: int = 0) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            fix = "Choose another with --port or --host, or stop the server that is there."
            raise AutograderError(
                f"The server can't listen on {host}, port {port}: {error.strerror}. {fix}"
            ) from error
        prefix = urlsplit(site.base_url).path
        name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        self.site, self.url = site, f"http://{name}:{listener.getsockname()[1]}{prefix}"
        self._waitress = create_server(
            create_app(site),
            sockets=[listener],
            url_prefix=prefix,
            threads=THREADS,
            connection_limit=_CONNECTIONS,
            channel_timeout=30,
            cleanup_interval=5,
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
            max_request_header_size=32_000,
            outbuf_high_watermark=sys.maxsize,  # A thread never waits for the main loop to send.
            ident="autograder",
        )
        parser = type("Parser", (_Parser,), {"site": site})
        self._waitress.channel_class = type("Channel", (_Channel,), {"parser_class": parser})

    def link_for_once(self, member: Staff) -> str:
        """Others on this computer can read what a browser was started with, so it gets no lasting link."""
        self.site.tickets[ticket := secrets.token_urlsafe(24)] = member.token
        return f"{self.url}/link/{ticket}"

    def run(self) -> None:
        """Serve until Ctrl+C."""
        _tune_process()
        threads = [Thread(target=job, args=[self.site], daemon=True) for job in (keep_prepared, keep_sending)]
        for thread in threads:
            thread.start()
        try:
            self._waitress.run()
        finally:
            self.site.closing.set()
            self._waitress.close()
            for thread in threads:
                thread.join()


class WithoutTokens(logging.Formatter):
    """Nothing of ours logs a link, but waitress names the path of a request that fails."""

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(r"\d+-[0-9a-f]{40}", "…", super().format(record))


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutTokens("%(asctime)s  %(message)s", "%H:%M:%S"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("autograder").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


class _Task(WSGITask):  # type: ignore[misc]
    """Hangs up after each answer: waitress polls every open connection at every turn, idle or not."""

    def build_response_header(self) -> bytes:
        self.set_close_on_finish()
        return bytes(super().build_response_header())


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    """Waitress takes in a whole request before the application sees it, so the larger limit is granted here."""

    site: Site
    adj: Any

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.content_length >= MAX_REQUEST_BYTES:
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = self._largest_body()

    def _largest_body(self) -> int:
        with self.site.connection() as connection:
            cookies, is_photos = parse_cookie(self.headers.get("COOKIE", "")), self.path.endswith("/photos")
            token = cookies.get(cookie_name(connection.course, "student" if is_photos else "staff"), "")
            person = links.owner(connection.course, token)
            if person and is_photos:
                return MAX_PHOTOS_BYTES
            is_instructor = isinstance(person, Staff) and person.role is Role.INSTRUCTOR
            return MAX_UPLOAD_BYTES if is_instructor else MAX_REQUEST_BYTES


class _Channel(HTTPChannel):  # type: ignore[misc]
    task_class = _Task

    def writable(self) -> bool:
        """While a thread is sending its answer, the main loop would spin, and starve that very thread."""
        return not self.requests and bool(super().writable())


def _tune_process() -> None:
    if sys.platform != "win32":
        import resource

        # macOS starts a program with room for 256 open files.
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, _OPEN_FILES), most))
