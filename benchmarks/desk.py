"""The marking desk in a large class: the assessment's page, one key at the desk, and the `mark` command.

The class sits the midterm with one written question more, and everyone's answer to it waits for a person.
Pages are asked for over HTTP on loopback. With --browser, the key is also timed in Chromium, up to the next frame.
"""

import argparse
import html
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from shutil import which
from statistics import median
from urllib.parse import urlsplit

import psutil
from common import AUTOGRADER, course_of, machine, run, write_answers
from load import first, wait_for
from pages import Browser, Times

QUESTION = """# Interpreting

## Why is the training error too hopeful?

- [1] The same data chose the model.
- [1] New data have other noise.

The fit has adapted to the noise in the training data.
"""
ITEM, DECISIONS = "interpreting.q1", 20
BASE = "/instructor/assessments/midterm"
NEXT = f"{BASE}/desk/questions/{ITEM}/next"

_PRESS = """async () => {
  const main = document.getElementById("main"), start = performance.now();
  const swapped = new Promise((done) => new MutationObserver(done).observe(main, { childList: true }));
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "f", bubbles: true }));
  await swapped;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""


def prepare(folder: Path) -> None:
    (folder / "problems").mkdir(exist_ok=True)
    (folder / "problems/interpreting.md").write_text(QUESTION, encoding="utf-8")
    text = (folder / "midterm.toml").read_text(encoding="utf-8")
    (folder / "midterm.toml").write_text(f'{text}\n[[problem]]\nid = "interpreting"\n', encoding="utf-8")
    lines = (folder / write_answers(folder, "midterm")).read_text(encoding="utf-8").splitlines()
    rows = [line for line in lines if ITEM not in line]
    ids = dict.fromkeys(line.partition(",")[0] for line in lines[1:])
    rows += [f"{id},{ITEM},The model has seen $n = {id}$ points already." for id in ids]
    (folder / "answers.csv").write_text("\n".join(rows), encoding="utf-8")


def press_keys(marker: Browser) -> None:
    """Each is the decision and the page of the next answer."""
    marker.ask("", NEXT)
    page = marker.ask("", marker.location)
    for _ in range(DECISIONS):
        address, inside = re.findall(r'action="([^"]*)"[^>]* id="mark">(.*?)</form>', page, re.S)[0]
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', html.unescape(inside)))
        marker.ask("a decision", address, hidden | {"action": "full"})
        page = marker.ask("the next answer", marker.location)
        assert "2 of 2" in first(r'role="status">(.*?)<', page)


def press_keys_in_chromium(link: str) -> list[float]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=which("chromium")).new_page()
        page.goto(link)
        page.goto(link.partition("/link/")[0] + NEXT)
        return [page.evaluate(_PRESS) for _ in range(DECISIONS)]


def visit(folder: Path, in_browser: bool) -> tuple[Times, dict[str, float]]:
    """The wall times, and the server's CPU time for one page and for one key."""
    times: Times = defaultdict(list)
    command, cpu = [AUTOGRADER, "serve", "--port", "0"], {}
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            marker, process = (
                Browser(int(wait_for(server, r"Serving on \S+:(\d+)")), times),
                psutil.Process(server.pid),
            )
            link = (folder / "private/instructor-link.txt").read_text(encoding="utf-8").strip()
            marker.ask("", urlsplit(link).path)
            marker.ask("", NEXT)
            marker.ask("", marker.location)
            for name, path in ("the assessment's page", BASE), ("the desk's overview", f"{BASE}/desk"):
                before = sum(process.cpu_times()[:2])
                for _ in range(5):
                    marker.ask(name, path)
                cpu[name] = (sum(process.cpu_times()[:2]) - before) / 5
            before = sum(process.cpu_times()[:2])
            press_keys(marker)
            cpu["one key"] = (sum(process.cpu_times()[:2]) - before) / DECISIONS
            times["one key"] = list(map(sum, zip(times["a decision"], times["the next answer"], strict=True)))
            if in_browser:
                times["one key, in Chromium"] = press_keys_in_chromium(link)
        finally:
            server.terminate()
    return times, cpu


def measure(students: int, in_browser: bool) -> None:
    with course_of(students) as folder:
        prepare(folder)
        run(folder, "grade", "midterm.toml", "answers.csv")
        whole = run(folder, "grade", "midterm.toml").seconds
        one = run(
            folder, "mark", "midterm.toml", "0", "--student", "20000003", "--item", "1a", "--reason", "Slip"
        )
        print(
            f"{students} students: mark {one.seconds:.2f} s, grade {whole:.1f} s, a share of {one.seconds / whole:.2f}"
        )
        times, cpu = visit(folder, in_browser)
    for name, own in times.items():
        if name:
            used = f", {1000 * cpu[name]:.0f} ms of the server's CPU" if name in cpu else ""
            print(f"  {name}: median {1000 * median(own):.0f} ms, longest {1000 * max(own):.0f} ms{used}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[2000, 5000], help="of 50 or more")
    parser.add_argument("--browser", action="store_true")
    options = parser.parse_args()
    print(machine())
    for size in options.sizes:
        measure(size, options.browser)


if __name__ == "__main__":
    main()
