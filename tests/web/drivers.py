"""Chromium and Firefox behind the same few calls. Playwright drives the first, and Marionette the second."""

import json
import os
import shutil
import socket
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager

import pytest

PATIENCE = 60


def wait_until(condition, describe=lambda: ""):
    end = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < end, describe()
        time.sleep(0.05)
    return found


class Driver:
    """Elements are named by CSS selectors. Clicks and keys are real ones."""

    def until(self, expression):
        def holds():
            try:
                return self.js(expression)
            except self.Failure:  # The page may be loading.
                return False

        return wait_until(holds, lambda: f"{expression}\n{self.js('document.body.innerText')}")

    def shows(self, text, selector="body"):
        self.until(f"document.querySelector({json.dumps(selector)})?.innerText.includes({json.dumps(text)})")

    def value(self, selector):
        return self.js(f"document.querySelector({json.dumps(selector)}).value")

    def answer_questions(self, yes):
        self.js(f"void (window.asked = [], window.confirm = (text) => (asked.push(text), {json.dumps(yes)}))")


class Chromium(Driver):
    def __init__(self, page, downloads):
        from playwright.sync_api import Error

        self.Failure, self.page, self.downloads = Error, page, downloads
        page.on("dialog", lambda dialog: dialog.accept())
        self.go, self.reload, self.back, self.js = page.goto, page.reload, page.go_back, page.evaluate
        self.click, self.type, self.choose_file = page.click, page.fill, page.set_input_files
        self.print = page.pdf

    def download(self, selector):
        with self.page.expect_download() as download:
            self.click(selector)
        download.value.save_as(path := self.downloads / download.value.suggested_filename)
        return path


class Firefox(Driver):
    """Each message is JSON after its length. A command is [0, id, name, parameters]."""

    class Failure(Exception):
        pass

    def __init__(self, connection, downloads):
        self.stream, self.downloads = connection.makefile("rwb"), downloads
        self._receive()
        self._ask("NewSession", acceptInsecureCerts=True)

    def go(self, url):
        self._ask("Navigate", url=url)

    def reload(self):
        self._ask("Refresh")

    def back(self):
        self._ask("Back")

    def js(self, expression):
        return self._ask("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def click(self, selector):
        self._ask("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        element = self._find(selector)
        select_all, backspace = "\ue009a", "\ue003"
        for keys in select_all, backspace + text:
            self._ask("ElementSendKeys", id=element, text=keys)

    def choose_file(self, selector, path):
        self._ask("ElementSendKeys", id=self._find(selector), text=str(path))

    def download(self, selector):
        before = set(self.downloads.glob("*.json"))
        self.click(selector)
        return wait_until(
            lambda: [each for each in set(self.downloads.glob("*.json")) - before if each.stat().st_size]
        )[0]

    def print(self):
        return b64decode(self._ask("Print", shrinkToFit=False)["value"])

    def _find(self, selector):
        """The element is moved clear of the bar at the foot of the window."""
        self.until(
            f"(document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center'}}), true)"
        )
        [reference] = self._ask("FindElement", using="css selector", value=selector)["value"].values()
        return reference

    def _ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise self.Failure(f"{command}: {error['message']}")
        return result

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)) not in (b":", b""):
            length += digit
        return json.loads(self.stream.read(int(length)))


@contextmanager
def firefox(folder):
    """The system's Firefox. Without one these tests are skipped, except in CI."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed.")
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,  # It has no business beyond loopback.
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    (profile := folder / "profile").mkdir()
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(each)[1:-1]});\n" for each in preferences.items())
    )
    command, port = (
        [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
        profile / "MarionetteActivePort",
    )
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            number = int(wait_until(lambda: port.exists() and port.read_text()))
            with socket.create_connection(("127.0.0.1", number), timeout=2 * PATIENCE) as connection:
                yield Firefox(connection, folder)
        finally:
            process.terminate()
