"""Commands that keep a course safe."""

from pathlib import Path

import click

from autograder.cli.app import FILE, FOLDER, main, open_course, relative, say, say_wrote


@main.command()
@click.argument("folder", type=FOLDER)
def backup(folder: Path) -> None:
    """Write the whole course, scans included, as a dated zip file in FOLDER.

    It is safe while the server runs. The file holds every key, mark and link, so keep it as private as the course.

    Example: autograder backup /mnt/backups
    """
    from autograder.course.backups import back_up

    say_wrote([back_up(open_course(), folder)])


@main.command()
@click.argument("path", metavar="BACKUP.zip", type=FILE)
@click.argument("folder", metavar="NEW_FOLDER", type=FOLDER)
def restore(path: Path, folder: Path) -> None:
    """Unpack a backup as a new course folder.

    Example: autograder restore /mnt/backups/stats-2027-03-14-030000.zip stats
    """
    from autograder.course import backups

    say(
        f"Restored the course in {relative(backups.restore(path, folder))}, as it was at the time of the backup."
    )
