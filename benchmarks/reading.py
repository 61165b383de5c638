"""Answers judged per CPU-second on the cases of the tests, and the slowest refusal past a limit.

Each round builds the kind and the key from the spec again. No reading of an answer is cached.
"""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.answers import (
    Choice,
    Factorization,
    Formula,
    Interval,
    Kind,
    Matrix,
    Number,
    Question,
    Region,
    Set,
    Unreadable,
    Vector,
    judge,
)

DATA = Path(__file__).parents[1] / "tests" / "answers" / "data"
KINDS: list[Kind[Any]] = [Number(), Vector(), Matrix(), Interval(), Formula(["x", "y"]), Region()]
KINDS += [Set(["A", "B"]), Choice(["A", "B"]), Factorization(["A", "B"])]
PAST_A_LIMIT = [
    "9" * 1_000_000,
    "(" * 3000 + "1" + ")" * 3000,
    "(" * 21 + "1" + ")" * 21,
    "1+" * 999 + "1",
    "1+" * 140 + "9^9^9^9",
    "e " * 999,
    "9**9**9**9",
    "99999999!",
    "choose(1e15, 1e14)",
    "(x+y+1)" * 40 + "9^999",
    "exp((1+x+y)" * 15 + "x" + ")" * 15,
    "1, " * 600 + "1",
    "2^2, " * 63 + "9^999",
    "1=" * 150 + "1",
    "x<1 or " * 150 + "x<1",
]


def cases(name: str) -> Iterator[tuple[dict[str, Any], str]]:
    with (DATA / name).open(encoding="utf-8") as lines:
        for line in map(json.loads, lines):
            if "answer" in line:
                yield line["spec"], line["answer"]
            else:
                spec = line.pop("spec")
                yield from ((spec, answer) for answers in line.values() for answer in answers)


def rate(mix: list[tuple[dict[str, Any], str]]) -> float:
    done, start = 0, time.process_time()
    while time.process_time() - start < 1:
        for spec, answer in mix:
            judge(spec, answer)
        done += len(mix)
    return done / (time.process_time() - start)


def refusal_seconds(kind: Kind[Any], text: str) -> float:
    start = time.process_time()
    for _ in range(5):
        try:
            kind.read_reply(text, Question)
        except Unreadable:
            continue
        raise SystemExit(f"{kind.name} did not refuse {text[:30]!r}")
    return (time.process_time() - start) / 5


def main() -> None:
    Number().read("1 + 1")  # Builds the parser, which happens once in a process.
    for name in ("cases.jsonl", "forms.jsonl"):
        for kind in ("number", "formula"):
            mix = [(spec, answer) for spec, answer in cases(name) if spec["kind"] == kind]
            print(f"{name}: {rate(mix):,.0f} {kind}s per CPU-second ({len(mix)} cases)")
    seconds, kind, text = max((refusal_seconds(k, t), k.name, t) for k in KINDS for t in PAST_A_LIMIT)
    print(f"Slowest refusal: {1000 * seconds:.1f} ms ({kind}, {text[:24]!r}…)")


if __name__ == "__main__":
    main()
