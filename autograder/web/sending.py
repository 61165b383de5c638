"""The thread that keeps the LMS up to date."""

import logging

from autograder.errors import AutograderError
from autograder.web.site import Site

log = logging.getLogger(__name__)
_PAUSE_SECONDS = 2


def keep_sending(site: Site) -> None:
    """Follow the grades and the LMS's roster until the site closes."""
    is_busy = False
    while not site.closing.wait(0 if is_busy else _PAUSE_SECONDS):
        try:
            is_busy = send_once(site)
        except Exception as error:
            log.error("Grades could not be sent: %s", error, exc_info=not isinstance(error, AutograderError))
            site.closing.wait(60)


def send_once(site: Site) -> bool:
    with site.connection() as connection:
        return site.sender.run_once(connection.course, lambda: list(map(connection.exam, site.files.all())))
