"""A class sits an exam on `autograder serve`, on loopback, until the server is killed under that load.

Each student follows their link, loads the pages with their style sheet, font and script, and then saves
at a steady pace. Afterwards, every save that was acknowledged must be on record.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import quantiles
from urllib.parse import urlsplit

from common import AUTOGRADER, course_of

from autograder.course import links
from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.record import received


class Refused(Exception):
    """The server answered, but not with success."""


@dataclass
class Run:
    port: int
    interval: float
    killed: bool = False
    openings: list[float] = field(default_factory=list)
    saves: list[float] = field(default_factory=list)
    acknowledged: set[tuple[str, str, str]] = field(default_factory=set)
    errors: Counter[str] = field(default_factory=Counter)

    async def ask(self, path: str, headers: str = "", body: bytes = b"") -> str:
        """The whole response. The client is this plain so that it leaves the cores to the server."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            start = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            writer.write(f"{start}{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body)
            head = (await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 60)).decode()
            content = await reader.readexactly(int(first(r"Content-Length: (\d+)", head)))
        finally:
            writer.close()
        if head.split()[1] not in ("200", "303"):
            raise Refused(head.partition("\r\n")[0])
        return head + content.decode(errors="replace")

    async def student(self, link: str, delay: float) -> None:
        await asyncio.sleep(delay)
        try:
            began = time.perf_counter()
            cookie = f"Cookie: {first('Set-Cookie: ([^;]+)', await self.ask(link))}\r\n"
            await self.ask("/", cookie)
            page = await self.ask("/work/midterm", cookie)
            for asset in "site.css", "math.woff2", "sheet.js":
                await self.ask(first(r'"(/assets/\w+/)', page) + asset)
            self.openings.append(time.perf_counter() - began)
            await self.keep_saving(page, cookie, Random(link))
        except (OSError, EOFError, Refused) as error:
            if not self.killed:
                self.errors[repr(error)] += 1

    async def keep_saving(self, page: str, cookie: str, random: Random) -> None:
        state, items = json.loads(first("data-state='(.*?)'", page)), re.findall(r'<input name="(.*?)"', page)
        proof = first(r'data-proof="(\w+)"', page)
        headers = f"{cookie}X-Proof: {proof}\r\nContent-Type: application/json\r\n"
        due, count = time.perf_counter(), 0
        while not self.killed:
            due, count = due + self.interval, count + 1
            await asyncio.sleep(due - time.perf_counter())
            item, text = random.choice(items), f"{count}.{random.randrange(1000)}"
            body = {"sheet": state["sheet"], "seen": state["seen"], "edits": {item: [text, count]}}
            answer = await self.ask("/work/midterm/save", headers, json.dumps(body).encode())
            # Timed from when it was due, so that a stall counts against every save that it holds up.
            self.saves.append(time.perf_counter() - due)
            state = json.loads(answer.partition("\r\n\r\n")[2])
            self.acknowledged.add((state["sheet"], item, text))


def first(pattern: str, text: str) -> str:
    found: list[str] = re.findall(pattern, text)
    return found[0]


def put_online(folder: Path) -> list[str]:
    """The path of each student's link."""
    (exam := folder / "midterm.toml").write_bytes(b"online = true\n" + exam.read_bytes())
    with Course(folder) as course:
        return [urlsplit(links.link(course, student)).path for student in course.students()]


def wait_for(server: subprocess.Popen[str], pattern: str) -> str:
    for line in server.stderr or ():
        if re.search(pattern, line):
            return first(pattern, line)
    sys.exit("The server stopped.")


async def sit(run: Run, server: subprocess.Popen[str], paths: list[str], ramp: float, seconds: float) -> None:
    students = asyncio.gather(*(run.student(path, ramp * n / len(paths)) for n, path in enumerate(paths)))
    await asyncio.sleep(ramp + seconds)
    run.killed = True
    server.kill()
    await students


def on_record(folder: Path) -> set[tuple[str, str, str]]:
    with Course(folder) as course:
        assert course.record.rows("PRAGMA integrity_check") == [("ok",)]
        stored = received.submissions(course.record, Exam(course, "midterm.toml").key)
    return {(each.submission.sheet, *answer) for each in stored for answer in each.submission.answers.items()}


def spread(seconds: list[float]) -> str:
    if len(seconds) < 2:
        return "too few to time"
    cuts = [1000 * cut for cut in quantiles(seconds, n=100, method="inclusive")]
    return f"median {cuts[49]:.0f} ms, 95% under {cuts[94]:.0f} ms, longest {1000 * max(seconds):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--ramp", type=float, default=10, help="seconds within which all open the exam")
    parser.add_argument("--seconds", type=float, default=30, help="of saving after that, until the kill")
    parser.add_argument("--interval", type=float, default=2, help="seconds between a student's saves")
    parser.add_argument("--cold", action="store_true", help="begin before the server has prepared the sheets")
    options = parser.parse_args()
    with course_of(options.students) as folder:
        paths, began = put_online(folder), time.perf_counter()
        command = [AUTOGRADER, "serve", "--port", "0"]
        # Its workers outlive the kill for a while, and must not hold our output open.
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                run = Run(int(wait_for(server, r"Serving on \S+:(\d+)")), options.interval)
                if not options.cold:
                    wait_for(server, "midterm is ready")
                    print(f"Started, issued and rendered in {time.perf_counter() - began:.1f} s")
                asyncio.run(sit(run, server, paths, options.ramp, options.seconds))
            finally:
                server.kill()
        lost = run.acknowledged - on_record(folder)
    print(f"{len(run.openings)} of {options.students} students opened the exam: {spread(run.openings)}")
    print(f"{len(run.saves)} saves: {spread(run.saves)}")
    print(f"{run.errors.total()} errors", *(f"{count} × {error}" for error, count in run.errors.items()))
    print(f"{len(lost)} of {len(run.acknowledged)} acknowledged saves lost to the kill")
    sys.exit(bool(lost or run.errors or not run.saves))


if __name__ == "__main__":
    main()
