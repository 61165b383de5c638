"""A quiz of 40 questions is one file without Python, and its parts are lettered past z."""

from pypdf import PdfReader

ANSWERS = ["Answer: {n}.5", "Answer: true", "- [x] Right\n- [ ] Wrong", "- [x] One\n- [x] Two\n- [ ] Three"]


def test_a_quiz_of_forty_questions_is_printed_and_graded_by_its_labels(course):
    questions = [f"## Question {n}?\n{ANSWERS[n % 4].format(n=n)}\n" for n in range(40)]
    course.write("problems/long.md", "# A long quiz\n" + "\n".join(questions))
    course.run("generate", course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "long"'))
    text = "".join(page.extract_text() for page in PdfReader(course / "handouts/quiz/007.pdf").pages)
    assert "(an)" in text and "Question 39?" in text
    course.run("solutions", "quiz.toml", "--format", "html")
    course.run("grade", "quiz.toml", "private/quiz/key.csv", "--dry-run")
    assert {row["points"] for row in course.rows("private/quiz/dry-run/grades.csv")} == {"40"}
    course.grade("id,1a,1(ak),1al\n007,0.5,36.5,true")
    course.grade("student,problem,part,answer\n102,1,ak,36.5\n102,1,(al),false", name="long.csv")
    assert (course.points()["007"], course.points()["102"]) == ("3", "1")
