"""Tests a problem on many variants, with simulated students."""

from autograder.problem_checks.battery import check
from autograder.problem_checks.report import Fault, Report
from autograder.problem_checks.students import slip, work_through

__all__ = ["Fault", "Report", "check", "slip", "work_through"]
