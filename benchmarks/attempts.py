"""A class does homework with attempts on `autograder serve`, on loopback; or its students meet a cold server.

Each student types a problem's answers box by box, as a simulated student who slips, and then checks it. They go
round the problems again with other slips, so that later checks have many earlier attempts behind them.
"""

import argparse
import asyncio
import json
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from random import Random

import psutil
from common import AUTOGRADER, course_of
from load import Run, first, put_online, spread, wait_for

from autograder import Course, Exam, grade
from autograder.issuing.sheets import issue
from autograder.issuing.simulation import simulate_class

Answers = dict[str, dict[str, str]]
"""By problem and item."""


@contextmanager
def serving(folder: Path) -> Iterator[tuple[subprocess.Popen[str], Run]]:
    command = [AUTOGRADER, "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server, Run(int(wait_for(server, r"Serving on \S+:(\d+)")), 0)
        finally:
            for process in [server, *psutil.Process(server.pid).children(recursive=True)]:
                process.kill()


def cpu_seconds(server: subprocess.Popen[str]) -> float:
    return float(sum(psutil.Process(server.pid).cpu_times()[:2]))


async def open_sheet(run: Run, link: str) -> tuple[str, str]:
    """The sheet, and the headers that its script would send."""
    cookie = f"Cookie: {first('Set-Cookie: ([^;]+)', await run.ask(link))}\r\n"
    page = await run.ask("/work/midterm", cookie)
    proof = first(r'data-proof="(\w+)"', page)
    return page, f"{cookie}X-Proof: {proof}\r\nContent-Type: application/json\r\n"


async def work(run: Run, link: str, answers: Answers, pace: float, until: float, checks: list[float]) -> None:
    random, edits = Random(link), count(1)
    await asyncio.sleep(random.uniform(0, pace))
    page, headers = await open_sheet(run, link)
    state = json.loads(first("data-state='(.*?)'", page))

    async def post(action: str, times: list[float], **more: object) -> None:
        body, began = {name: state[name] for name in ("sheet", "seen", "checked")} | more, time.perf_counter()
        answer = await run.ask(f"/work/midterm/{action}", headers, json.dumps(body).encode())
        state.update({"refusal": ""}, **json.loads(answer.partition("\r\n\r\n")[2]))
        times += [] if state["refusal"] else [time.perf_counter() - began]

    for round in count():
        for problem, texts in answers.items():
            slipped = random.choice(list(texts))
            for item, text in texts.items():
                await asyncio.sleep(pace / len(texts))
                if time.perf_counter() > until:
                    return
                typed = f"{text}{round}" if round and item == slipped and text[-1].isdigit() else text
                await post("save", run.saves, edits={item: [typed, next(edits)]})
            await post("check", checks, problem=problem)


def simulated(folder: Path) -> list[Answers]:
    with Course(folder) as course:
        issue(exam := Exam(course, "midterm.toml"))
        grade(exam)
        found: dict[str, Answers] = {student.id: defaultdict(dict) for student in course.students()}
        for student, item, text in simulate_class(exam):
            if text:
                found[student][item.partition(".")[0]][item] = text
    return list(found.values())


def homework(folder: Path, links: list[str], pace: float, seconds: float) -> None:
    answers, checks = simulated(folder), list[float]()

    async def everyone(run: Run) -> None:
        until = time.perf_counter() + seconds
        await asyncio.gather(
            *(work(run, *own, pace, until, checks) for own in zip(links, answers, strict=True))
        )

    with serving(folder) as (server, run):
        wait_for(server, "midterm is ready")
        before = cpu_seconds(server)
        asyncio.run(everyone(run))
        used = cpu_seconds(server) - before
    print(f"{len(checks)} checks: {spread(checks)}\n{len(run.saves)} saves: {spread(run.saves)}")
    print(
        f"The server used {used:.1f} s of CPU, which is {1000 * used / len(checks):.0f} ms for a check with its saves"
    )


def cold(folder: Path, links: list[str], seconds: float) -> None:
    """One student comes as soon as the server listens, and two more each second while it prepares the class."""
    times, began = [], time.perf_counter()
    with serving(folder) as (server, run):
        print(
            f"The server listened after {time.perf_counter() - began:.2f} s and {cpu_seconds(server):.2f} s of CPU"
        )
        before, used = cpu_seconds(server), 0.0
        for link in links[::-1][: max(1, int(2 * seconds))]:
            began = time.perf_counter()
            asyncio.run(open_sheet(run, link))
            times.append(time.perf_counter() - began)
            used = used or cpu_seconds(server) - before
            time.sleep(max(0.0, 0.5 - times[-1]))
    print(
        f"The first sheet of {len(links)} took {times[0]:.2f} s, in which the server used {used:.2f} s of CPU"
    )
    print(f"The next {len(times) - 1}: {spread(times[1:])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--pace", type=float, default=60, help="seconds between a student's checks")
    parser.add_argument("--seconds", type=float, default=600, help="for which the class works or arrives")
    parser.add_argument(
        "--cold", action="store_true", help="time first sheets, as soon as the server listens"
    )
    options = parser.parse_args()
    with course_of(options.students) as folder:
        (exam := folder / "midterm.toml").write_bytes(b'attempts = "unlimited"\n' + exam.read_bytes())
        links = put_online(folder)
        cold(folder, links, options.seconds) if options.cold else homework(
            folder, links, options.pace, options.seconds
        )


if __name__ == "__main__":
    main()
