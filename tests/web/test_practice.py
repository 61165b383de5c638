import re

COIN = """
from autograder import Number, Problem

problem = Problem("coin", title="A coin", text="The coin shows << side >>.")

@problem.draw
def toss(rng):
    return {"side": int(rng.integers(3, 5))}

@problem.step(Number(decimals=1), ask="Halve it.", work="Divide by two.")
def half(side):
    return side / 2
"""


def offer(course):
    course.write("problems/coin.py", COIN)
    course.write("course.toml", 'practice = ["coin"]')


def side(response):
    return int(re.search(r"The coin shows \D*(\d)", response.text)[1])


def marked(student, path, answer):
    body, headers = {"answers": {"coin.half": answer}}, {"X-Proof": student.proof}
    return student.client.post(f"{path}/mark", json=body, headers=headers)


def test_practice_is_marked_at_once_and_not_recorded(course, web):
    offer(course)
    ann = web.student()
    assert "A coin" in ann.text("/practice")
    page = ann.get("/practice/coin")
    path = page.request.path
    assert "Divide by two" not in page.text
    read = ann.client.post(
        f"{path}/read", json={"answers": {"coin.half": "1/"}}, headers={"X-Proof": ann.proof}
    )
    assert not read.json["coin.half"]["readable"]
    assert "1 of 1 points" in marked(ann, path, f"{side(page)}/2").json["html"]
    assert re.search("(?s)0 of 1 points.*Divide by two", marked(ann, path, "77").json["html"])
    assert ann.get("/practice/coin").request.path != path
    assert web.course.record.rows("SELECT count(*) FROM submissions") == [(0,)]


def test_only_listed_problems_are_on_offer(course, web):
    offer(course)
    for path in "lda-crabs", "lda-crabs/1", "coin.py":
        web.student().get(f"/practice/{path}", 404)


def test_no_variant_of_graded_work_is_on_offer(course, web):
    offer(course)
    web.app.extensions["gate"].slow_work.rate = 1000
    ann = web.student()
    sides = {side(ann.get(f"/practice/coin/{number}")): number for number in range(15)}
    course.write("a.toml", 'title = "A"\n[[problem]]\nid = "coin"\ngiven = { side = 3 }')
    for issued in False, True:
        if issued:
            course.run("generate", "a.toml", "--format", "html")
            (course / "a.toml").unlink()
        assert side(ann.get(f"/practice/coin/{sides[3]}")) == 4
        assert marked(ann, f"/practice/coin/{sides[3]}", "").status_code == 404
    course.write("b.toml", 'title = "B"\n[[problem]]\nid = "coin"\ngiven = { side = 4 }')
    assert "no variant left" in web.student("102").text("/practice/coin", 404)
