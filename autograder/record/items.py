"""The name of something that earns points."""

from functools import cached_property, lru_cache


class Item(str):
    """A step of one of an assessment's problems, as in 'crabs.variance', or the whole problem: 'crabs'."""

    @staticmethod
    @lru_cache(maxsize=4096)
    def named(name: str) -> "Item":
        """A class's marks share one copy of each."""
        return Item(name)

    @staticmethod
    def of(problem: str, step: str) -> "Item":
        return Item.named(f"{problem}.{step}")

    @cached_property
    def problem(self) -> "Item":
        return Item.named(self.partition(".")[0])

    @cached_property
    def step(self) -> str:
        """Nothing for a whole problem."""
        return self.partition(".")[2]

    def covers(self, other: "Item") -> bool:
        return self in (other, other.problem)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return Item.named, (str(self),)


NO_ITEM = Item("")
