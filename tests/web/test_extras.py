def test_a_served_sheet_follows_its_formula_sheet_but_survives_a_fault_in_it(course, web):
    course.write("formulas.md", "The first formulas.")
    course.crabs('online = true\nformula_sheet = "formulas.md"\ntables = ["t"]')
    student = web.student()
    assert "The first formulas." in (page := student.text("/work/quiz")) and "2.228" in page
    course.write("formulas.md", "The corrected formulas.")
    assert "The corrected formulas." in student.text("/work/quiz")
    course.write("formulas.md", r"$\nosuch$")
    assert "The corrected formulas." in student.text("/work/quiz")
    assert "(formula_sheet)" in web.site.files.faults["quiz.toml"]
