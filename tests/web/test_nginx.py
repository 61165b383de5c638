"""The manual's nginx examples, run against a real nginx on loopback."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log error.log info;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{ listen 127.0.0.1:{port}; {example} }}
}}
"""


@contextmanager
def nginx(folder, port, example):
    if not (program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    folder.mkdir()
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, example=example))
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            while not (folder / "nginx.pid").exists():  # It is written once the port is open.
                assert process.poll() is None, (folder / "error.log").read_text()
                time.sleep(0.02)
            yield
        finally:
            process.terminate()


def fetch(url):
    with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(url, timeout=60) as response:
        return response.url, response.read().decode()


@pytest.mark.parametrize(
    ("path", "example"), list(zip(["", "/stats"], EXAMPLES, strict=True)), ids=["root", "path"]
)
def test_a_student_signs_in_and_no_log_holds_the_token(course, serve, path, example):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    base = f"http://127.0.0.1:{port}{path}"
    course.run("links", "--base-url", base)
    server = serve()
    link, upstream = server.links["007"], server.url.removesuffix(path)
    with nginx(course / "nginx", port, example.replace("http://127.0.0.1:8000", upstream)):
        address, page = fetch(link)
        assert address == f"{base}/" and "Ann Lee" in page
        server.terminate()
        server.wait(60)
        for url in link, address:  # With the server down, nginx writes to its error log.
            with pytest.raises(HTTPError, match="502"):
                fetch(url)
    for name in "access.log", "error.log":
        log = (course / "nginx" / name).read_text()
        assert f"GET {path}/ " in log and link.rpartition("/")[2] not in log
