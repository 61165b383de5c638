"""The students' and the instructor's pages, served from the course's record."""

from autograder.web.app import create_app
from autograder.web.server import Server
from autograder.web.site import Site

__all__ = ["Server", "Site", "create_app"]
