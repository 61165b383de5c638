"""Which messages were previewed, and which were handed to the mail server."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from autograder.record.database import Record, now


class Mailing(NamedTuple):
    key: int
    at: str
    address: str
    document: str
    """A digest of what the message is about, whatever its wording and format."""
    accepted: bool
    """False if the server's answer is not known."""


@dataclass(frozen=True)
class Mailings:
    """Those of one kind, for one assessment."""

    record: Record
    assessment: int
    kind: str

    def last(self, student: int) -> Mailing | None:
        rows = self.record.rows(
            "SELECT key, at, address, document, accepted FROM mailings "
            "WHERE assessment = ? AND kind = ? AND student = ? ORDER BY key DESC LIMIT 1",
            self.assessment, self.kind, student,
        )  # fmt: skip
        return Mailing(*rows[0]) if rows else None

    def begin(self, student: int, address: str, document: str, after: int | None) -> int | None:
        """The new mailing's key, or None if another command has begun one since the mailing `after`."""
        with self.record.transaction():
            last = self.last(student)
            if (last.key if last else None) != after:
                return None
            about = {"assessment": self.assessment, "kind": self.kind, "student": student}
            return self.record.insert(
                "mailings", at=now(), address=address, document=document, accepted=False, **about
            )

    def accepted(self, key: int) -> None:
        self.record.rows("UPDATE mailings SET accepted = 1 WHERE key = ?", key)

    def refused(self, key: int) -> None:
        self.record.rows("DELETE FROM mailings WHERE key = ?", key)

    def previewed(self) -> dict[int, str]:
        sql = "SELECT student, seal FROM previews WHERE assessment = ? AND kind = ?"
        return dict(self.record.rows(sql, self.assessment, self.kind))

    def replace_preview(self, seals: Mapping[int, str]) -> None:
        own = self.assessment, self.kind
        with self.record.transaction():
            self.record.rows("DELETE FROM previews WHERE assessment = ? AND kind = ?", *own)
            self.record.many("INSERT INTO previews VALUES (?, ?, ?, ?)", [(*own, *s) for s in seals.items()])
