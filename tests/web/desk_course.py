"""A small course for the desk's tests."""

import base64
from io import BytesIO

from PIL import Image, ImageDraw

from autograder import Course, Exam, grade
from autograder.record import issued, received
from autograder.submissions import Submission

DESK = "/instructor/assessments/quiz/desk"

PROBLEM = r"""# Halving

```{python}
n = int(rng.integers(11, 900))
```

The count is << n >>.

## Halve it.

```{python}
half = step(n / 2, Number(decimals=1))
```

Divide by 2.

## Add one to that.

```{python}
more = step(half + 1, Number(decimals=1))
```

Add 1.

## Why is $n / 2$ smaller?

- [1] Says that << n >> is positive.
- [1] Names the factor $1/2$.
- [-0.5] Claims that it is always so.

Since $n > 0$, the factor $1/2$ shrinks it to << half >>.
"""
WHY = "halving.q3"


def set_up(course, answers, *, pinned=True, settings="", dated=""):
    """`answers` has each student's three texts. Pinned, the keys are 10 and 11, and the rubric has 2 points."""
    course.write("problems/halving.md", PROBLEM)
    given = "given = { n = 20 }" if pinned else ""
    course.write("quiz.toml", f'title = "Quiz"\n{settings}\n[[problem]]\nid = "halving"\n{given}')
    course.run("generate", "quiz.toml", "--format", "html")
    rows = [dated + ",".join([id, *(f'"{text}"' for text in texts)]) for id, texts in answers.items()]
    course.grade("\n".join(["Timestamp," * bool(dated) + "student,1a,1b,1c", *rows]))


def scan(course, student, readings, doubts=(), **more):
    """Put a scanned page on record, with a picture of each box."""
    with Course(course.path) as opened:
        exam = Exam(opened, "quiz.toml")
        key = opened.directory().find(student).key
        sheet = issued.sheets(exam.record, exam.key)[issued.student_holder(key)][-1]
        images = {item: _picture(text) for item, text in readings.items()}
        reasons = dict.fromkeys(doubts, "The writing is unclear.")
        found = Submission(
            "scan.pdf", answers=readings, sheet=sheet.code, images=images, doubts=reasons, **more
        )
        with exam.record.transaction():
            received.add_online(exam.record, exam.key, key, found)
        grade(exam)


def _picture(text):
    picture, file = Image.new("L", (260, 80), 245), BytesIO()
    ImageDraw.Draw(picture).text((20, 12), text, font_size=44)
    picture.save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
