"""Shows a problem's sheet and solution in the browser, and again whenever its files change."""

import json
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, Self

from autograder.course.materials import Materials
from autograder.errors import AutograderError
from autograder.files import state_of

INTERVAL = 0.1  # Seconds between two looks at the files.


class Watch:
    """A server for this computer alone. Its address holds a secret, since its page holds the key."""

    def __init__(self, materials: Materials, id: str, seed: int = 0, given: Path | None = None) -> None:
        self.materials, self.seed, self.given = materials, seed, given
        self.path = materials.path_of(id)
        self.page = materials.renderer.page("preview.html", id=id)
        self.state: dict[str, Any] = {"edition": ""}
        self._beside: list[Path] = []
        self._seen: object = None
        self.secret = secrets.token_urlsafe(16)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"watch": self}))
        self.address = f"http://127.0.0.1:{self._server.server_port}/{self.secret}/"

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, args=[INTERVAL], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def refresh(self) -> None:
        """Render anew if anything has changed. After a fault, the last pages stay below its message."""
        if (stamps := self._stamps()) == self._seen:
            return
        self._seen, materials, seed = stamps, self.materials, self.seed
        try:
            self._beside = [self.path.parent / name for name in materials.problem(str(self.path)).files]
            variant = materials.variant(str(self.path), seed, self.given)
            sheet, solution = (materials.rendered([variant], "html", sheet=s).decode() for s in (True, False))
            news = {"sheet": sheet, "solution": solution, "fault": ""}
        except AutograderError as error:
            news = {"fault": str(error)}
        self.state = self.state | news | {"seed": seed, "edition": secrets.token_hex(8)}

    def _stamps(self) -> list[object]:
        """A folder's own stamp tells of a file that was missing and has arrived."""
        folders = [self.path.parent, *(path for path in self.path.parent.iterdir() if path.is_dir())]
        paths = filter(None, [self.path, self.given, *self._beside, *folders])
        return [self.seed, *((path, state_of(path)) for path in paths)]


class _Handler(BaseHTTPRequestHandler):
    watch: Watch

    def do_GET(self) -> None:
        state = self.watch.state
        match self._asked():
            case [""]:
                self._send("text/html; charset=utf-8", self.watch.page)
            case ["since", edition]:
                self._send(
                    "application/json", json.dumps(None if edition == state["edition"] else state).encode()
                )
            case _:
                self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if self._asked() == ["next"]:
            self.watch.seed += 1
            self._send("application/json", b"null")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *arguments: Any) -> None:
        pass

    def _asked(self) -> list[str]:
        secret, *rest = self.path[1:].split("/")
        return rest if secrets.compare_digest(secret.encode(), self.watch.secret.encode()) else []

    def _send(self, type: str, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        for header in (
            ("Content-Type", type),
            ("Cache-Control", "no-store"),
            ("Referrer-Policy", "no-referrer"),
        ):
            self.send_header(*header)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)
