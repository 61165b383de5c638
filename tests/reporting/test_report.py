from collections import Counter

import numpy as np
from scipy import stats

THREE = ['id = "ols-simple"', 'id = "confusion-rates"', 'id = "logistic-predict"']


def test_the_figures_agree_with_the_marks(group):
    group.grade(group.issue(30, THREE))
    report, marks = group.report(), group.folder.marks()

    def column(prefix, field="points"):
        sums = Counter()
        for (student, item), row in marks.items():
            sums[student] += float(row[field]) * item.startswith(prefix)
        return np.array(list(sums.values()))

    shares = column("") / column("", "max_points")
    assert f"Median {np.median(shares):.0%} Mean {shares.mean():.0%}" in report["scores"]
    parts = [column(name) for name in ("ols-simple", "confusion-rates", "logistic-predict")]
    alpha = 3 / 2 * (1 - sum(part.var() for part in parts) / sum(parts).var())
    assert f"Reliability {alpha:.2f}".replace("-", "−") in report["scores"]
    slope = column("ols-simple.slope") / column("ols-simple.slope", "max_points")
    r = stats.pearsonr(slope, parts[1] + parts[2]).statistic
    assert f"slope 30 {slope.mean():.0%} {r:.2f}".replace("-", "−") in report["items"]
    assert report["attention"].startswith("Nothing stands out")


def test_named_mistakes_are_counted_and_a_late_penalty_leaves_items_alone(course, group):
    course.crabs("deadline = 2020-01-01T12:00:00\nlate_penalty = 0.5")
    rows = [
        [id, "crabs.prior_a", answer, "2020-01-01 13:00"]
        for id, answer in [("007", "0.5"), ("102", "1/2"), ("103", "0.4")]
    ]
    group.grade(rows, ["student", "item", "answer", "timestamp"])
    report = group.report()
    assert course.grades()["103"]["points"] == "0.5"
    assert "crabs.prior_a equal priors The species are not equally common" in report["mistakes"]
    assert "2 (67%)" in report["mistakes"]
    assert "prior_a 3 33%" in report["items"]
    assert "3 results, 1 missing" in " ".join(group.html.split())


def test_a_copied_sheet_is_listed_and_no_score_changes(group, browser):
    rows = group.issue(25, THREE, "shuffle = true")
    rows = [row for row in rows if row[0] != "S1"] + [["S1", *row[1:]] for row in rows if row[0] == "S2"]
    group.grade(rows)
    before = group.folder.grades()
    report = group.report()
    group.folder.run("results", "quiz.toml")
    assert group.folder.grades() == before
    assert "1 sheet has wrong answers" in report["attention"]
    assert "not a finding of misconduct" in report["matches"]

    page, requests = browser.new_page(viewport={"width": 380, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (group.folder / "private/quiz/report.html").as_uri())
    summary = page.inner_text("summary")
    assert summary.startswith("Student <b>1</b> (S1)") and summary.endswith("Student <b>2</b> (S2)")
    assert page.locator("svg").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert [url for url in requests if not url.startswith("data:")] == [address]


def test_a_harder_version_of_a_handwritten_exam(group):
    group.issue(24, THREE[:2], "versions = 2")
    rows = [
        [f"S{n}", "AB"[n % 2], item, f"{(40 if n % 2 and item == 'ols-simple' else 80) + n % 7}%"]
        for n in range(24)
        for item in ("ols-simple", "confusion-rates")
    ]
    group.grade(rows, ["student", "version", "item", "points"])
    report = group.report()
    assert "ols-simple : version B averaged 43%, and version A 83%" in report["attention"]
    assert "confusion-rates" not in report["attention"]
    assert "no answers to compare" in report["matches"]


def test_a_harder_problem_in_a_pool(group):
    pool = 'points = 5\npool = [{ id = "ols-simple" }, { id = "logistic-predict" }]'
    rows = group.issue(30, [THREE[1], pool])
    group.grade([row for row in rows if not row[1].startswith("ols-simple") or row[1].endswith("mean_x")])
    assert "Pool 1 : ols-simple averaged" in group.report()["attention"]


def test_one_result_without_the_assessments_file(course, group):
    course.crabs()
    assert "has no marks yet" in course.run("report", "quiz.toml", status=1).output
    course.run("grade", "quiz.toml")
    assert "Nobody has a result" in course.run("report", "quiz.toml", status=1).output
    group.grade(
        [
            ["007", "crabs.prior_a", "0.4"],
            ["007", "crabs.prior_b", "no idea"],
            ["007", "crabs.mean_a", "1e300"],
        ]
    )
    (course / "quiz.toml").unlink()
    report = group.report()
    assert "1 case awaits review" in report["attention"]
    assert "Median 8%" in report["scores"] and "Reliability –" in report["scores"]
    assert "prior_b Awaits review" in report["items"]


def test_everything_dropped(course, group):
    course.crabs()
    group.grade([["007", "crabs.prior_a", "0.4"]])
    course.run("drop", "quiz.toml", "crabs", "--reason", "Not covered")
    assert "No item counts" in group.report()["scores"]


def test_an_item_that_everyone_left_blank_is_pointed_out(group):
    group.grade([row for row in group.issue(6, THREE[:1]) if row[1] != "ols-simple.slope"])
    assert "ols-simple.slope blank." in group.report()["attention"]
    assert "Everyone left ols-simple.slope blank." in group.said
