"""Finds the best explanation of an answer that differs from the key."""

from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from autograder.answers import Choice, Kind
from autograder.authoring import Mistake, Rule, Step, Variant, fill
from autograder.marking import doubts, mistakes
from autograder.marking.intermediates import ENOUGH_DIGITS, noted
from autograder.marking.near_zero import rests_on_zero
from autograder.marking.ranges import Range, nearest, point
from autograder.marking.trail import Trail
from autograder.marking.verdicts import WRONG, Mark, Verdict
from autograder.marking.work import Work
from autograder.markup import escape

NONE, HALF, FULL = Fraction(0), Fraction(1, 2), Fraction(1)

_RIGHT_BY_ROUNDING = Mark(
    Verdict.CORRECT, FULL, "It differs from the key only by rounding or by a valid route."
)
_FOLLOWS = "Your method is right; the value differs because of an earlier answer."
_REPEATED = "You made this mistake in an earlier part, and it costs points only there."
_THREE_DIGITS = "This is close, as if you had kept three digits on the way. Keep at least four."
NEAR_ZERO = "It follows only because an earlier answer is near 0, and so shows nothing of your method."
_IMPOSSIBLE = "It does not match the key, and it can't follow from an earlier answer that is impossible."
_UNREAD = "It does not match the key, and an earlier answer that it may follow from could not be read."
_UNEXPLAINED = "It matches neither the key nor your own work."
_UNFOLLOWED = "It does not match the key, and it could not be worked out from your earlier answers."

_DOUBT_OF_NEAR = "It is so near that it may come from another valid method, with rounding on the way."
_DOUBT_OF_UNFOLLOWED = "It may follow from an earlier wrong answer, which the problem can't calculate with."


def is_picked(variant: Variant, step: Step) -> bool:
    """Whether the answer is one option of several."""
    return step.name in variant.options or isinstance(variant.kinds[step.name], Choice)


class _Share(NamedTuple):
    """What a partly right answer earns, and the value that its entries are compared with."""

    credit: Fraction
    target: Any
    follows: tuple[str, ...] = ()


class Judge:
    def __init__(self, work: Work, step: Step, value: Any, follow_through: Fraction, typed: str) -> None:
        self.work, self.variant, self.follow_through = work, work.variant, follow_through
        self.step, self.value, self.typed = step, value, typed
        self.kind, self.key = self.variant.kinds[step.name], self.variant.key[step.name]
        self.is_picked = is_picked(self.variant, step)

    def mark(self) -> Mark:
        """Named mistakes are tried before four digits are, so that the extra room never credits one."""
        right, own, step = self.work.right, self.work.own, self.step
        if right.exact.meets_condition(step, self.value):
            return Mark(Verdict.CORRECT, FULL)
        if right.exact.leads_to(step, step.routes, self.value):
            return _RIGHT_BY_ROUNDING
        follows = self._follows(own.exact, step.routes) or self._follows_condition()
        if not follows and (mistake := self._mistake(right.exact, own.exact)):
            return mistake
        if self.is_picked:  # An option is not worked out to so many digits.
            return self._carried(follows) if follows else self._with_doubt(self._unexplained())
        if right.four_digits.leads_to(step, step.routes, self.value):
            return _RIGHT_BY_ROUNDING
        if follows := follows or self._follows(own.four_digits, step.routes):
            return self._carried(follows)
        explained = self._mistake(right.four_digits, own.four_digits) or self._near_miss()
        return explained or self._with_doubt(self._unexplained())

    def _carried(self, follows: tuple[str, ...]) -> Mark:
        return Mark(Verdict.FOLLOW_THROUGH, self.follow_through, _FOLLOWS, follows=follows)

    def _follows(self, trail: Trail, rules: list[Rule]) -> tuple[str, ...]:
        """The earlier slips from which one of the rules leads to the answer, if there are any."""
        for rule in filter(self._may_follow, rules):
            if trail.leads_to(self.step, [rule], self.value):
                return self.work.slips_behind(self.step, rule)
        return ()

    def _follows_condition(self) -> tuple[str, ...]:
        rule = self.step.condition
        if rule and self._may_follow(rule) and self.work.own.exact.meets_condition(self.step, self.value):
            return self.work.slips_behind(self.step, rule)
        return ()

    def _may_follow(self, rule: Rule) -> bool:
        return bool(self.work.errors_before(self.step, rule)) and not rests_on_zero(
            self.work, self.step, rule
        )

    def _mistake(self, right: Trail, own: Trail) -> Mark | None:
        for mistake in self.step.mistakes:
            if right.leads_to(self.step, [mistake.rule], self.value):
                return self._named(mistake, mistake.credit, ())
            if follows := self._follows(own, [mistake.rule]):
                return self._named(mistake, mistake.credit * self.follow_through, follows)
        return None

    def _named(self, mistake: Mistake, credit: Fraction, follows: tuple[str, ...]) -> Mark:
        feedback = fill(mistake.feedback, self.variant.scope)
        mark = Mark(
            Verdict.MISTAKE,
            max(credit, self._share.credit),
            feedback,
            mistake.rule.name,
            follows=follows or self._share.follows,
            reason_holds_key=mistakes.holds_key(self.variant, self.step, mistake.feedback, feedback),
        )
        if self.is_picked:  # A guess picks a mistake's option too.
            return mark
        identities = mistakes.identities(self.step, mistake)
        first = next(filter(None, map(self.work.charged.get, identities)), self.step.name)
        self.work.charged |= dict.fromkeys(identities, first)
        if first == self.step.name or mark.credit > self.follow_through:
            return mark
        return mark._replace(
            verdict=Verdict.FOLLOW_THROUGH,
            credit=self.follow_through,
            reason=f"{feedback} {_REPEATED}",
            follows=tuple(name for name in self.work.marks if name in {first, *follows}),
        )

    def _near_miss(self) -> Mark | None:
        right, own, routes = self.work.right.three_digits, self.work.own.three_digits, self.step.routes
        credit, follows = HALF, tuple[str, ...]()
        if not (self._is_cut_short() or right.leads_to(self.step, routes, self.value)):
            credit, follows = HALF * self.follow_through, self._follows(own, routes)
            if not follows:
                return None
        reason = escape(self._slip()) or _THREE_DIGITS
        return Mark(Verdict.MISTAKE, max(credit, self._share.credit), reason, follows=follows)

    def _is_cut_short(self) -> bool:
        """Whether the answer is the key itself, to three or four digits where more were asked for."""
        kind, numbers = self.kind, self.kind.numbers(self.key)
        cut = ([noted(number, digits) for number in numbers] for digits in (ENOUGH_DIGITS - 1, ENOUGH_DIGITS))
        matches = (kind.matches(self.value, kind.with_numbers(self.key, each)) for each in cut)
        return any(kind.tolerances(self.key)) and any(matches)

    def _unexplained(self) -> Mark:
        """Say what can still be told: a general slip, the wrong entries, or why nothing was followed."""
        credit, target, follows = self._share
        if credit and self.kind.matches(self.value, target):
            return self._carried(follows)._replace(credit=credit) if follows else _RIGHT_BY_ROUNDING
        entries = "" if self.is_picked or self.step.condition else self.kind.wrong_entries(self.value, target)
        slip = self._slip()
        if slip or entries:
            verdict = Verdict.MISTAKE if slip else Verdict.INCORRECT
            return Mark(verdict, credit, escape(f"{slip} {entries}".strip()), follows=follows)
        if isinstance(self.kind, Choice) and (why := self.kind.explain(self.value)):
            return Mark(Verdict.INCORRECT, reason=fill(why, self.variant.scope), reason_holds_key=True)
        reason = "Partly right." if credit else self._why_not_followed()
        return Mark(Verdict.INCORRECT, credit, reason, follows=follows)

    def _with_doubt(self, mark: Mark) -> Mark:
        """The mark of an unexplained answer, with a word for a person if it may be too low."""
        if mark.verdict is not Verdict.INCORRECT:
            return mark
        if self._is_near():
            return mark._replace(doubt=_DOUBT_OF_NEAR)
        if self.follow_through and self._cannot_be_followed:
            return mark._replace(doubt=_DOUBT_OF_UNFOLLOWED)
        return mark

    def _is_near(self) -> bool:
        if self.is_picked or self.step.condition:
            return False
        may_follow = self.follow_through and self._may_follow(self.step.rule)
        trails = [self.work.right, self.work.own] if may_follow else [self.work.right]
        return any(doubts.is_near(each.exact, self.step, self.value) for each in trails)

    def _slip(self) -> str:
        """A slip that needs no author to name it, on the key or on the student's own values."""
        rule = self.step.rule
        own = self.work.own.exact.recomputed(self.step, rule) if self._may_follow(rule) else []
        slips = (
            self.kind.slip(self.value, target, self.typed)
            for target in (self.key, *(box.anchor for box in own))
        )
        return next(filter(None, slips), "")

    def _why_not_followed(self) -> str:
        work, step = self.work, self.step
        withheld = [rule for rule in step.routes if rests_on_zero(work, step, rule)]
        if work.own.exact.leads_to(step, withheld, self.value):
            return NEAR_ZERO
        if self._cannot_be_followed:
            return _UNFOLLOWED
        ancestors = set().union(*(self.variant.problem.ancestors(step, rule) for rule in step.routes))
        uncarried = {work.marks[name].verdict for name in ancestors - work.astray}
        if not uncarried.isdisjoint(WRONG):
            return _IMPOSSIBLE
        return _UNREAD if Verdict.UNREADABLE in uncarried else _UNEXPLAINED

    @cached_property
    def _cannot_be_followed(self) -> bool:
        return doubts.cannot_be_followed(self.work, self.step)

    @cached_property
    def _share(self) -> _Share:
        """Each entry may be right by the key, or follow from the student's own work."""
        step, work = self.step, self.work
        if self.is_picked or step.condition or type(self.kind).credit is Kind.credit:
            return _Share(NONE, self.key)
        boxes = [point(self.kind, self.key)]
        for rule in step.routes:
            boxes += work.right.four_digits.range_for_entries(step, rule, self.value)
        by_key = best = self._best_share(boxes)
        for rule in filter(self._may_follow, step.routes):
            own = self._best_share(boxes + work.own.four_digits.range_for_entries(step, rule, self.value))
            credit = by_key.credit + (own.credit - by_key.credit) * self.follow_through
            if own.credit > by_key.credit and credit >= best.credit:
                best = _Share(credit, own.target, work.slips_behind(step, rule))
        return best

    def _best_share(self, boxes: Range) -> _Share:
        pairs = [nearest(self.kind, each, self.value) for each in (boxes, *([box] for box in boxes))]
        targets = [pair[1] for pair in pairs if pair] + [box.anchor for box in boxes]
        shares = (_Share(self._credit(target), target) for target in targets)
        return max(shares, key=lambda share: share.credit)

    def _credit(self, target: Any) -> Fraction:
        return FULL if self.kind.matches(self.value, target) else self.kind.credit(self.value, target)
