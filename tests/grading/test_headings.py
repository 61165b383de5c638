import pytest

from autograder.grading.work.headings import Headings
from autograder.record.issued import Slot

# A shuffled sheet. The form was written from another, on which lda-crabs comes first.
SHEET = Headings([Slot(1, "knn", 0, ["distance", "vote"]), Slot(2, "lda-crabs", 0, ["prior_a", "score"])])


@pytest.mark.parametrize(
    ("heading", "meant"),
    [
        ("1a. lda-crabs.prior_a", "lda-crabs.prior_a"),
        ("1a.lda-crabs.prior_a", "lda-crabs.prior_a"),
        ("Q1(a) What is the prior? [LDA-crabs.prior_a]", "lda-crabs.prior_a"),
        ("lda-crabs.prior_a (1a)", "lda-crabs.prior_a"),
        ("1b. lda-crabs", "lda-crabs.score"),
        ("1a. Give the distance, e.g. 0.5", "knn.distance"),
        ("1a. distance", "knn.distance"),
        ("1b", "knn.vote"),
        ("1a. prior_a", None),
        ("1a. qda.prior_a", None),
        ("1a. knn.vote or lda-crabs.score", None),
    ],
)
def test_a_name_wins_over_a_label_and_a_disagreement_means_nothing(heading, meant):
    assert SHEET.find(heading) == meant
