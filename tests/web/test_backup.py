import stat
import threading
import zipfile

import pytest

from autograder.course.course import Course
from autograder.web import Site, create_app


def back_up(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("backups")
    course.run("backup", folder)
    [path] = folder.iterdir()
    return path


def test_a_backup_made_while_a_student_saves_restores_their_work_and_the_scans(course, web, tmp_path_factory):
    course.crabs("online = true")
    scan = course.write("private/quiz/scans/page-1.jpg", bytes(range(256)) * 99)
    elsewhere = tmp_path_factory.mktemp("shared")
    (elsewhere / "notes.txt").write_text("kept elsewhere")
    (elsewhere / "loop").symlink_to(course.path)
    (course / "linked").symlink_to(elsewhere)
    course.write(".venv/pyvenv.cfg", "")
    ann, jose, stop = web.student().open(), web.student("102").open(), threading.Event()
    ann.save(prior_a="0.4", mean_a="2")
    assert (course / "course.db-wal").stat().st_size  # Her answers are not in course.db yet.

    def keep_saving():
        while not stop.wait(0.01) and jose.edits < 200:
            jose.save(mean_a=str(jose.edits))

    saving = threading.Thread(target=keep_saving)
    saving.start()
    path = back_up(course, tmp_path_factory)
    stop.set()
    saving.join()
    names = zipfile.ZipFile(path).namelist()
    assert not [
        name for name in names if any(part in name for part in (".venv", "-wal", ".lock", "loop", ".partial"))
    ]

    restored = type(course)(path.parent / "restored")
    course.run("restore", path, restored.path)
    assert (restored / "private/quiz/scans/page-1.jpg").read_bytes() == scan.read_bytes()
    assert (restored / "linked/notes.txt").read_text() == "kept elsewhere"
    modes = [
        stat.S_IMODE(each.stat().st_mode) for each in (path, restored / "course.db", restored / "private")
    ]
    assert modes == [0o600, 0o600, 0o700]
    restored.run("grade", "quiz.toml")
    assert restored.points()["007"] == "2"
    with Course(restored.path) as opened, Site(opened, lambda: web.now) as site:
        assert opened.record.rows("PRAGMA integrity_check") == [("ok",)]
        again = type(ann)(create_app(site), web.link("007"))
        assert again.boxes() == {"crabs.prior_a": "0.4", "crabs.mean_a": "2"}


def test_a_backup_never_goes_into_the_course_or_over_one(course, tmp_path_factory):
    assert "inside the course" in course.run("backup", "handouts", status=1).stderr
    assert (
        "Name a new folder" in course.run("restore", back_up(course, tmp_path_factory), ".", status=1).stderr
    )


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-99], lambda data: data[:200] + bytes(50) + data[250:]]
)
def test_a_damaged_backup_restores_nothing(course, tmp_path_factory, damage):
    path = back_up(course, tmp_path_factory)
    path.write_bytes(damage(path.read_bytes()))
    assert "is damaged" in course.run("restore", path, path.parent / "new", status=1).stderr
    assert list(path.parent.iterdir()) == [path]
