import io
import time
from html.parser import HTMLParser

import pytest

from tests.web.conftest import words


class Forms(HTMLParser):
    """What a browser would send from each form of a page, untouched, by the form's address."""

    def __init__(self, html):
        super().__init__()
        self.found, self.fields, self.name, self.in_area = {}, {}, "", False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        self.name = own.get("name", self.name)
        if tag == "form":
            self.fields = self.found.setdefault(own.get("action", ""), {})
            self.fields.clear()
        elif (
            tag == "input"
            and own.get("type") != "file"
            and (own.get("type") != "checkbox" or "checked" in own)
        ):
            self.fields.setdefault(self.name, []).append(own.get("value", ""))
        elif tag == "option" and ("selected" in own or self.name not in self.fields):
            self.fields[self.name] = [own["value"]]
        elif tag == "textarea":
            self.fields[self.name], self.in_area = [""], True

    def handle_data(self, data):
        if self.in_area:
            self.fields[self.name] = [data.replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self.in_area = False


class Page:
    """A page that stays open as it was loaded. A job's page is followed to its end."""

    def __init__(self, client, response):
        while 'id="job"' in response.text:
            time.sleep(0.05)
            response = client.get(response.request.path, follow_redirects=True)
        self.client, self.response, self.text = client, response, words(response)
        assert "`autograder" not in self.text and " --" not in self.text

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return self.text

    def send(self, action, status=200, to="", **typed):
        """Send the form whose address ends so. A file is a pair of its name and its text."""
        address, fields = next(
            each for each in Forms(self.response.text).found.items() if each[0].endswith(action)
        )
        for name, value in typed.items():
            is_file = isinstance(value, tuple)
            content = is_file and (value[1] if isinstance(value[1], bytes) else value[1].encode())
            fields[name.replace("__", "-")] = (io.BytesIO(content), value[0]) if is_file else value
        response = self.client.post(to or address, data=fields, follow_redirects=True)
        assert response.status_code == status, words(response)
        return Page(self.client, response)

    def download(self, number=0, status=200):
        response = self.client.get(f"{self.response.request.path}/files/{number}", buffered=True)
        assert response.status_code == status
        return response.data


@pytest.fixture
def visit(web):
    client = web.instructor().client

    def visit(path):
        response = client.get(f"/instructor{path}", follow_redirects=True)
        assert response.status_code == 200, words(response)
        return Page(client, response)

    return visit
