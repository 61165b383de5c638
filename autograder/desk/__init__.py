"""The marking desk: each answer with all that a person needs to mark it, and what their decisions would do."""

from autograder.desk.answers import Answer, Script
from autograder.desk.dealing import Dealer
from autograder.desk.entries import BadEntry, Changed
from autograder.desk.rubrics import add_rubric_item, edit_rubric_item, remove_rubric_item
from autograder.desk.settling import Judgement, settle

__all__ = [
    "Answer",
    "BadEntry",
    "Changed",
    "Dealer",
    "Judgement",
    "Script",
    "add_rubric_item",
    "edit_rubric_item",
    "remove_rubric_item",
    "settle",
]
