"""Tests a problem on many variants, with simulated students."""

from autograder.checking.battery import check
from autograder.checking.report import Fault, Report
from autograder.checking.students import slip, work_through

__all__ = ["Fault", "Report", "check", "slip", "work_through"]
