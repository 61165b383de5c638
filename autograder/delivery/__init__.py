"""Sheets, links and feedback to students without our server: by email, or through an LMS."""

from autograder.delivery.mail import Mail, Outcome, State
from autograder.delivery.zips import feedback_zip

__all__ = ["Mail", "Outcome", "State", "feedback_zip"]
