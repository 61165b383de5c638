"""Brings a folder of documents up to date, on all cores. What is unchanged is not rendered again."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from autograder import parallel
from autograder.authoring import ProblemError
from autograder.errors import AutograderError, first_few_and_count
from autograder.files import Written, state_of
from autograder.issuing.documents import Job, documents_of
from autograder.issuing.inputs import digests
from autograder.issuing.manifest import Made, Manifest
from autograder.rendering import FORMATS, Document, Mode, can_draw, data_file, data_file_name
from autograder.rendering.page_codes import exported
from autograder.rendering.pdf import drawable

PILE = "print"
"""The stem of the PDF that holds all sheets. It has no job of its own."""


class _Task(NamedTuple):
    job: Job
    folder: Path
    stem: str
    inputs: str
    formats: Sequence[str]


class Update:
    """`jobs` are all that the folder should hold, by the stem of their files' names."""

    def __init__(self, manifest: Manifest, jobs: Mapping[str, Job], formats: Sequence[str]) -> None:
        if unknown := set(formats) - set(FORMATS):
            raise AutograderError(f"There is no format {min(unknown)!r}. Choose from: {', '.join(FORMATS)}.")
        self.manifest, self.jobs, self.written = manifest, jobs, Written()
        self.inputs = digests(manifest.exam, jobs)
        self._current = {stem: manifest.current(stem, inputs) for stem, inputs in self.inputs.items()}
        self.formats = list(dict.fromkeys([*formats, *self._outdated_formats()]))
        """Those asked for, and any in which a file from an earlier run would now be wrong."""
        self.tasks = {stem: task for stem in jobs if (task := self._task(stem))}

    def run(self, progress: parallel.Progress) -> Iterator[tuple[str, Made]]:
        """Yields each document once its files are ready."""
        manifest, lacking = self.manifest, []
        for stem in manifest.documents.keys() - {*self.jobs, PILE}:
            manifest.delete(manifest.documents.pop(stem).files)
        outcomes = parallel.run_batches(_write, list(self.tasks.values()), "Rendering", progress)
        try:
            for stem, job in self.jobs.items():
                if stem in self.tasks:
                    made = self._note(stem, next(outcomes))
                    lacking += [job.cover.id] if not (made.inputs or can_draw(job.cover.name)) else []
                else:
                    self._note(stem, manifest.documents[stem]._replace(files={}))
                yield stem, manifest.documents[stem]
            next(outcomes, None)  # It ends the workers.
        finally:
            manifest.save()
        if ids := first_few_and_count(lacking, 10):
            self.written.notes.append(
                f"No font on this computer can draw the name of {ids}, so their PDFs show the "
                "id alone. Install a font for that script, such as a Noto font, and run this again."
            )

    def finish(self, progress: parallel.Progress) -> Written:
        list(self.run(progress))
        return self.written

    def _outdated_formats(self) -> Iterator[str]:
        for stem, made in self.manifest.documents.items():
            for format in FORMATS if stem != PILE else ():
                name = f"{stem}.{format}"
                is_outdated = name in made.files and name not in self._current.get(stem, ())
                if is_outdated and (self.manifest.folder / name).exists():
                    yield format

    def _task(self, stem: str) -> _Task | None:
        current, made = self._current[stem], self.manifest.documents.get(stem)
        formats = [format for format in self.formats if f"{stem}.{format}" not in current]
        has_its_data = made and current.issuperset(name for name in made.files if name.endswith(".csv"))
        if not formats and current and has_its_data:
            return None
        return _Task(self.jobs[stem], self.manifest.folder, stem, self.inputs[stem], formats)

    def _note(self, stem: str, new: Made) -> Made:
        """Enter the files that were just written beside those that are still current, and delete the others."""
        folder, old = self.manifest.folder, self.manifest.documents.get(stem, new)
        kept = {
            name: state for name, state in old.files.items() if name in self._current[stem] - {*new.files}
        }
        made = new._replace(files=kept | new.files, code=new.code or old.code * (f"{stem}.pdf" in kept))
        wanted = set(map(str.casefold, made.files))
        self.manifest.delete(name for name in old.files if name.casefold() not in wanted)
        self.manifest.documents[stem] = made
        asked = [name for name in made.files if name.rpartition(".")[2] in (*self.formats, "csv")]
        self.written.paths += [folder / name for name in asked]
        self.written.unchanged += [folder / name for name in asked if name in kept]
        return made


def _write(tasks: Sequence[_Task]) -> list[Made]:
    renderer = tasks[0].job.assessment.materials.renderer
    documents = documents_of([task.job for task in tasks])
    try:
        rendered = {}
        for format in FORMATS:
            wanted = [each for each, task in zip(documents, tasks, strict=True) if format in task.formats]
            rendered[format] = renderer.render_all(wanted, format)
    except ProblemError as error:
        if len(tasks) > 1:
            return [made for task in tasks for made in _write([task])]
        raise ProblemError(f"{error}\nThis came up on the sheet of {tasks[0].stem}.") from error
    contents = ({format: next(rendered[format]) for format in task.formats} for task in tasks)
    return list(map(_write_files, tasks, documents, contents))


def _write_files(task: _Task, document: Document, contents: Mapping[str, bytes]) -> Made:
    job = task.job
    keys: dict[str, str] = {}
    files = {f"{task.stem}.{format}": content for format, content in contents.items()}
    for question in document.questions:
        if job.mode is Mode.SOLUTION:
            keys |= {
                f"{question.name}.{step}": question.variant.printed_key(step) for step in question.points
            }
        elif job.mode is Mode.SHEET and (data := data_file(question.variant)):
            files[data_file_name(job.cover.file_stem, question.name)] = data
    write = job.assessment.folders.write
    states = {name: state_of(write(task.folder / name, content)) for name, content in files.items()}
    found = exported(contents["pdf"]) if job.mode is Mode.SHEET and "pdf" in contents else None
    is_final = "pdf" not in contents or not _lacks_a_font(job)
    return Made(task.inputs if is_final else "", states, keys, found.code.name if found else "")


def _lacks_a_font(job: Job) -> bool:
    """Such a PDF is made anew each time, since the font may have been installed."""
    marked = (text for mark in job.marks.values() for text in (mark.answer, mark.reading, mark.reason))
    return any(drawable(text) != text for text in (job.cover.name, job.cover.id, *job.cover.notes, *marked))
