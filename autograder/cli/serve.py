"""Commands for answering in the browser."""

import signal
from pathlib import Path
from threading import Thread

import click

from autograder.cli.app import (
    EXAM,
    FOLDER,
    force_option,
    main,
    open_course,
    open_exam,
    progress_bar,
    say,
    say_wrote,
    show,
)
from autograder.cli.grades import summarize
from autograder.errors import AutograderError


@main.command("open")
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@click.option("--port", type=click.IntRange(0, 65535), help="By default 8000, or else any that is free.")
def open_in_browser(folder: Path | None, port: int | None) -> None:
    """Open the course in your browser, until Ctrl+C. If there is none, it starts one.

    Example: autograder open stat101
    """
    import webbrowser

    from autograder.course import links, starting
    from autograder.course.folders import Folders
    from autograder.record.staff import first_instructor
    from autograder.web import Server, Site
    from autograder.web.server import log_to_stderr

    if not Folders.find(place := folder or Path()):
        if folder is None and any(each.is_dir() for each in place.glob("[!.]*")):
            raise AutograderError(
                "This folder holds other folders. Name one for the course: autograder open DIR"
            )
        starting.init(place)
        say(f"Started a course in {place.resolve()}.")
    course = open_course(place)
    log_to_stderr()
    with Site(course) as site:
        try:
            server = Server(site, port=8000 if port is None else port)
        except AutograderError:
            if port is not None:
                raise
            server = Server(site)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        links.remember_url(course, server.url, "local")
        lasting, link = (
            links.write_instructor_link(course),
            server.link_for_once(first_instructor(course.record)),
        )
        say(f"If no browser opens, go to {link}", f"That link works once. Your lasting one is in {lasting}.")
        say(f"Serving on {server.url}/ until you press Ctrl+C.")
        # Opening can last as long as the browser runs.
        Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.run()


@main.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
def serve(port: int, host: str) -> None:
    """Serve the students' and the instructor's pages, until Ctrl+C.

    An assessment is served once its file says online = true, or has an opening time.

    Example: autograder serve --port 8000
    """
    from autograder.course import links
    from autograder.course.materials import Materials
    from autograder.web import Server, Site
    from autograder.web.server import log_to_stderr

    course = open_course()
    log_to_stderr()
    with Site(course) as site:
        server = Server(site, host, port)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        links.remember_url(course, server.url, "local")
        # Output often ends up in a log, so the instructor's link goes to a file.
        say_wrote([links.write_instructor_link(course)])
        say("Open the link in that file for your own pages. `autograder links` writes the students' links.")
        for served in site.files.all():
            if not served.assessment.settings.is_online:
                say(f"{served.name} is not online. To serve it, put online = true at the top of its file.")
        for id in course.settings.practice:
            try:
                Materials(course.folders).bank[id]
            except AutograderError as error:
                say(f"course.toml (practice): {error}")
        if host not in ("127.0.0.1", "::1", "localhost"):
            say("Links and answers cross the network unencrypted, unless an HTTPS proxy stands in front.")
        say(f"Serving on {server.url}/ until you press Ctrl+C.")
        server.run()


@main.command()
@click.option("--base-url", default="", help="Where students reach the server. It is remembered.")
@click.option(
    "--revoke", "revoked", metavar="STUDENT", multiple=True, help="End this link, and print a new one."
)
@click.option("--instructor", is_flag=True, help="Print the instructor's link.")
@click.option("--revoke-instructor", is_flag=True, help="End the instructor's link, and print a new one.")
def links(base_url: str, revoked: tuple[str, ...], instructor: bool, revoke_instructor: bool) -> None:
    """Write each student's personal link to private/links.csv, for a mail merge.

    Example: autograder links --base-url https://stats.example.edu
    """
    from autograder.course import links
    from autograder.record.staff import first_instructor

    course = open_course()
    students = list(dict.fromkeys(map(course.directory().find, revoked)))
    if base_url:
        links.remember_url(course, base_url)
    for student in students:
        links.revoke(course, student)
        say(f"The old link of {student} no longer works.")
    if revoke_instructor:
        links.revoke(course, first_instructor(course.record))
        say("The old link of the instructor no longer works.")
    say_wrote([links.write_links(course), links.write_instructor_link(course)])
    for student in students:
        show(links.link(course, student))
    if instructor or revoke_instructor:
        show(links.link(course, first_instructor(course.record)))
    if not links.remembered_url(course):
        say("These links work on this computer only. For a class, give the server's address with --base-url.")


@main.command()
@click.argument("name", default="")
@click.option(
    "--role", type=click.Choice(["marker", "instructor"]), help="Add them with this role, or give it."
)
@click.option("--revoke", is_flag=True, help="End their link, and print a new one.")
@click.option("--remove", is_flag=True, help="End their link, and take them off the staff.")
def staff(name: str, role: str | None, revoke: bool, remove: bool) -> None:
    """List the staff, or print the link of one of them. A marker only marks.

    Example: autograder staff "Tess Okafor" --role marker
    """
    from autograder.course import links, team
    from autograder.record.staff import Role

    course = open_course()
    if not name and (role or revoke or remove):
        raise click.UsageError("Give the person's name.")
    if not name:
        return show("\n".join(f"{each.name} ({each.role})" for each in team.members(course)))
    if remove:
        team.remove(course, member := team.find(course, name))
        return say(f"{member.name} was removed, and their link no longer works. Their decisions stand.")
    member = team.with_role(course, name, Role(role)) if role else team.find(course, name)
    if revoke:
        member = team.renew_link(course, member)
        say(f"The old link of {member.name} no longer works.")
    say(f"This is the link of {member.name} ({member.role}). Send it to nobody else.")
    return show(links.link(course, member))


@main.command()
@EXAM
@force_option("students can still answer, or cases await review")
def release(path: Path, force: bool) -> None:
    """Mark all that is on record, and show students their feedback and solutions on the server.

    Answering ends, but for students whose extension is still running. `undo` takes the release back.

    Example: autograder release homework.toml
    """
    from autograder import grading

    exam = open_exam(path)
    with progress_bar() as progress:
        graded = grading.release(exam, force=force, progress=progress)
    summarize(exam, graded)
    if made := exam.release:
        say(f"Released. To take that back, run `autograder undo {exam.path.name} {made.key}`.")
