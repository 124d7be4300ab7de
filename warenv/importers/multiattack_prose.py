"""The ways to take a multiattack, from its text alone. A text that is not understood is an `InputError`."""

import re
from collections.abc import Iterator

from warenv.core.errors import InputError
from warenv.importers.attack_index import AttackIndex, Choice, Multiattack, Plan, of_kind
from warenv.importers.multiattack_phrases import Phrase, Tokenizer
from warenv.importers.stat_blocks import Action

_LONGEST_TEXT = 2000
_MOST_PLANS = 500

_CONDITION = r"^(?:or )?(?:if|when|while|in|as|on|after)\b[^,]*, "
# Where a clause starts that qualifies the rest of its sentence.
_RIDER = (
    r" (?:, )?(?:but |and )?(?=(?:only |no more than |up to )?(?:#\S+|each|any|either) of (?:which|them|these|those)"
    r"(?: attacks)? (?:it )?(?:can|may)|each (?:#1 )?(?:attack )?with a different)"
    r"| (?:, )?(?:but|and) (?=(?:it )?(?:can|may) (?:replace|substitute|.* in place of))"
)
_SWAPS = (
    r"(?P<new>.*) (?:in place|instead|in lieu) of (?P<old>.*)",
    r"(?:in place|instead|in lieu) of (?P<old>[^,]*), (?P<new>.*)",
    r".*\breplace (?P<old>.+?) with (?P<new>.*)",
    r".*\bsubstitute (?P<new>.+?) for (?P<old>.*)",
    r"(?P<old>.*?) (?:it )?(?:can|may) (?:be replaced|replace|be)\b(?P<new>.*)",
)


def parse_prose(action: Action, attack_index: AttackIndex) -> Multiattack:
    if len(action.desc) > _LONGEST_TEXT:
        raise InputError(f"its text is past the limit of {_LONGEST_TEXT:,} characters")
    parser = _Parser(Tokenizer(attack_index))
    for sentence in parser.tokenizer.sentences(action.desc):
        for clause in re.split(_RIDER, f" {sentence}", maxsplit=1):
            parser.read(clause.strip())
    if not parser.lacking and not any(choice.attacks for plan in parser.plans for choice in plan):
        raise InputError("its text does not say which attacks it makes, or how many")
    return Multiattack(parser.plans, parser.lacking)


class _Parser:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.plans: list[Plan] = []
        self.lacking: list[str] = []

    def read(self, sentence: str) -> None:
        """Take in a sentence, which limits, varies or adds to the turns so far, or else offers another."""
        clause = re.sub(_CONDITION, "", sentence)
        swap = next(filter(None, (re.fullmatch(pattern, clause) for pattern in _SWAPS)), None)
        if limit := re.match(r"(?:only|no more than) #(\S+) .*?(@.*)", clause):
            self.plans = [self._limited(plan, float(limit[1]), self.tokenizer.phrase(limit[2])) for plan in self.plans]
        elif re.match(r"each .*with a different", clause):
            self.plans = [varied for plan in self.plans for varied in _all_different(plan)]
        elif swap and self.plans:
            self.plans += [varied for plan in self.plans for varied in self._swapped(plan, swap["old"], swap["new"])]
        elif turns := self._turns(re.sub(r"\b(?:can't|cannot|can not)\b.*", "", clause)):
            adds = re.search(r"\b(also|then|additional|addition|extra|bonus action|after|hits?)\b", sentence)
            earlier = self.plans if adds and not re.match(r"or\b|alternatively|instead", sentence) else []
            self.plans = self.plans + [plan + turn for plan in earlier or [[]] for turn in turns]
        if len(self.plans) > _MOST_PLANS:
            raise InputError(f"it offers more than {_MOST_PLANS} turns")

    def _turns(self, clause: str) -> list[Plan]:
        """A turn for each side of an "or"."""
        if re.search(r"\b(as many|equal to|number of|for each|each of|with each|with both|with all)\b", clause):
            raise InputError("its text does not give the number of attacks")
        shared, either, rest = clause.partition(" and either ")
        turns: list[Plan] = []
        total = None
        for option in re.split(r"\bor\b", rest if either else clause):
            stated, turn = self._turn(f"{shared} and {option}" if either else option)
            # In "two attacks: one with its bite and one with its claws or one with its tail", the bite is in both.
            if total and turn and turns and _size(turn) < total == _size(turns[-1][:-1] + turn):
                turn = turns[-1][:-1] + turn
            total = stated or total
            turns += [turn] if turn else []
        return turns

    def _turn(self, text: str) -> tuple[float | None, Plan]:
        """The total that the text states, if it goes on to list the attacks, and the turn."""
        parts = re.split(r"([,:]? ?\b(?:and|then|plus|followed by|as well as)\b|[,:])", text)
        found = [(self.tokenizer.phrase(part), link) for part, link in zip(parts[::2], [*parts[1::2], ""], strict=True)]
        found = [(phrase, link) for phrase, link in found if phrase.is_attack]
        if not found:
            return None, []
        (first, link), rest = found[0], [phrase for phrase, _ in found[1:]]
        self.lacking += [phrase.unknown_weapon for phrase, _ in found if phrase.unknown_weapon]
        if first.times and first.named is None and link in (",", ":") and rest:
            return first.times, self._itemised(first.times, first.kind, rest)
        shares_total = "with" in first.words and "then" not in link and all(one.is_bare_name for one in rest)
        if first.times and first.named and rest and shares_total:
            if "each" in first.words:
                return None, [Choice(first.times, self.tokenizer.attacks_meant(phrase)) for phrase, _ in found]
            return first.times, self._itemised(first.times, first.kind, [Phrase([], None, first.named), *rest])
        return None, [Choice(phrase.times or 1, self.tokenizer.attacks_meant(phrase)) for phrase, _ in found]

    def _itemised(self, total: float, kind: str, items: list[Phrase]) -> Plan:
        """The turn that "three attacks: ..." goes on to list."""
        # "..., and uses its gaze" comes on top of the total.
        items = [item for item in items if item.named != () or item.times or item.is_bare_name]
        if not items:
            return [Choice(total, of_kind(self.tokenizer.attack_index.attacks, kind))]
        each = total if len(items) == 1 else 1
        turn = [Choice(item.times or each, self.tokenizer.attacks_meant(item, kind)) for item in items]
        if all(_size(turn[:end]) != total for end in range(1, len(turn) + 1)):
            raise InputError(f"its text gives {total:g} attacks, and lists {_size(turn):g}")
        return turn

    def _limited(self, plan: Plan, most: float, limited: Phrase) -> Plan:
        """A turn as it is changed by a clause such as "only one of which can be a bite"."""
        turn = []
        for times, attacks in plan:
            others = tuple(attack for attack in attacks if attack not in (limited.named or ()))
            turn += [Choice(min(most, times), attacks + (limited.named or ())), Choice(max(times - most, 0), others)]
        return turn

    def _swapped(self, plan: Plan, old_text: str, new_text: str) -> Iterator[Plan]:
        """The turns that are added by a clause such as "it can use its sting in place of one claw attack"."""
        old, new = self.tokenizer.phrase(old_text), self.tokenizer.phrase(new_text)
        if not new.named and not new.kind:
            return
        gained, given = Choice(new.times or 1, self.tokenizer.attacks_meant(new)), self.tokenizer.attacks_meant(old)
        places = [place for place, choice in enumerate(plan) if {*choice.attacks} & {*given}]
        if not old.times and {"any", "each", "all", "both"} & {*old.words} and not (old.named and "both" in old.words):
            yield [Choice(times, attacks + gained.attacks * (at in places)) for at, (times, attacks) in enumerate(plan)]
            return
        for place in places:
            times, attacks = plan[place]
            lost = old.times or (times if old.named and "attack" not in old.words else 1)
            if lost <= times:
                made = gained._replace(times=lost) if "attacks" in new.words and not new.times else gained
                yield [*plan[:place], Choice(times - lost, attacks), *plan[place + 1 :], made]


def _size(plan: Plan) -> float:
    return sum(choice.times for choice in plan)


def _all_different(plan: Plan) -> Iterator[Plan]:
    """The turns that are left by a clause such as "each one with a different weapon"."""
    for kind in ("melee", "ranged"):
        offered = dict.fromkeys(attack for choice in plan for attack in of_kind(choice.attacks, kind))
        best = sorted(offered, key=lambda attack: -attack.damage)[: int(_size(plan))]
        yield [Choice(1, (attack,)) for attack in best]
