import os
import re
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from autograder.record import Record
from autograder.web import workers
from autograder.web.writer import Writer


def fetch(url):
    with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(url, timeout=60) as response:
        return response.read().decode()


def test_all_threads_share_the_workers_and_a_dead_one_is_replaced():
    def worker_of_a_new_thread():
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(workers.submit, os.getpid).result().result()

    before = {worker_of_a_new_thread() for _ in range(6)}
    assert len(before) <= 3
    with pytest.raises(BrokenProcessPool):
        workers.submit(os._exit, 1).result()
    assert worker_of_a_new_thread() not in before


def test_links_are_stable_and_the_address_is_remembered(course):
    course.run("links", "--base-url", "https://stats.example.edu/101/")
    first = course.rows("private/links.csv")
    assert list(first[0]) == ["student", "name", "email", "url"]
    assert first[0]["url"].startswith("https://stats.example.edu/101/link/")
    own = course.run("links", "--instructor").stdout.strip()
    assert course.rows("private/links.csv") == first
    assert len({own, *(row["url"] for row in first)}) == 5
    for address in "stats.example.edu", "https://a.edu/?x", "ftp://a.edu":
        assert "is no address" in course.run("links", "--base-url", address, status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal for a clean stop.")
def test_it_serves_on_loopback_logs_no_link_and_leaves_one_file(course, serve):
    course.write("quiz.toml", 'title = "Quiz"\nonline = true\n[[problem]]\nid = "knn"')
    course.write("later.toml", 'title = "Later"\nopens = 2999-01-01\n[[problem]]\nid = "knn"')
    course.write("course.toml", 'practice = ["lda-crab"]')
    server = serve()
    assert "Did you mean 'lda-crabs'?" in server.said
    assert server.url.startswith("http://127.0.0.1:")
    assert "Quiz" in fetch(server.links["007"])
    assert "Later" in fetch(server.links[None])
    assert "quiz is ready for 4 students" in server.stderr.readline()
    assert "can't listen" in course.run("serve", "--port", urlsplit(server.url).port, status=1).stderr
    server.send_signal(signal.SIGTERM)
    assert server.wait(60) == 0
    assert not any(link[-40:] in server.said for link in server.links.values())
    assert [path.name for path in course.path.glob("course.db*")] == ["course.db"]
    with closing(sqlite3.connect(course / "course.db")) as record:
        assert record.execute("PRAGMA journal_mode").fetchall() == [("delete",)]
        assert record.execute("SELECT name FROM assessments").fetchall() == [("quiz",)]


def test_it_serves_below_a_path(course, serve):
    course.run("links", "--base-url", "http://127.0.0.1:1/stats")
    server = serve()
    assert 'href="/stats/assets/' in fetch(f"{server.url}/link/{server.links['007'].rpartition('/')[2]}")


def test_every_acknowledged_save_survives_a_kill_under_load():
    load = Path(__file__).parents[2] / "benchmarks" / "load.py"
    sizes = "--students", "4", "--ramp", "0", "--seconds", "3", "--interval", "0.1"
    run = subprocess.run([sys.executable, load, *sizes], capture_output=True, text=True)
    assert re.search(r"\n0 errors\n0 of [1-9]\d* acknowledged", run.stdout), run.stdout + run.stderr


def test_one_failed_change_takes_no_other_with_it(course):
    with closing(Record(course / "course.db")) as record, ThreadPoolExecutor(20) as students:
        writer = Writer(record)

        def change(number):
            record.insert("revocations", at=str(number), student=1)
            return 1 / (number % 5)

        done = [students.submit(writer.commit, lambda n=n: change(n)) for n in range(40)]
        kept = [n for n, each in enumerate(done) if not each.exception()]
        writer.close()
        assert kept == [n for n in range(40) if n % 5]
        assert sorted(int(at) for (at,) in record.rows("SELECT at FROM revocations")) == kept
