"""Reads a Markdown document with Python cells into the same `Problem` that a Python file builds."""

from autograder.authoring.documents.building import read_document

__all__ = ["read_document"]
