"""How markup is refused."""

from autograder.errors import AutograderError


class MarkupError(AutograderError):
    """Text or a formula that cannot be rendered faithfully."""

    def __init__(self, message: str, source: str = "") -> None:
        super().__init__(message)
        self.source = source


class Unrenderable(Exception):
    """The reason alone: whoever holds the source turns it into a MarkupError."""

    def naming(self, kind: str, source: str) -> MarkupError:
        shown = "".join(char if char.isprintable() else "?" for char in " ".join(source.split()))
        shown = shown if len(shown) <= 200 else shown[:200] + "…"
        return MarkupError(f"Cannot render the {kind} `{shown}`: {self}", source)
