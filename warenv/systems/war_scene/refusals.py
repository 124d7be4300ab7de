"""Why an order is not legal. Rules return these, so that the mask and the error message have one source."""

from enum import IntEnum


class Refusal(IntEnum):
    NONE = 0
    TARGET_NOT_ON_FIELD = 1
    TARGET_HIDDEN = 2
    OUT_OF_RANGE = 3
    NOT_IN_THIS_DUEL = 4
    NO_SUCH_ABILITY = 5
    NO_USES_LEFT = 6
    WRONG_TARGET = 7
    NO_EFFECT = 8
    ALREADY_ATTACKED = 9
    MUST_ATTACK_FIRST = 10
    NO_COMMANDER = 11


REASONS = {
    Refusal.TARGET_NOT_ON_FIELD: "the target does not stand on a square of its own",
    Refusal.TARGET_HIDDEN: "the target is hidden",
    Refusal.OUT_OF_RANGE: "the target is out of range",
    Refusal.NOT_IN_THIS_DUEL: "the target is not in this Battle of Heroes",
    Refusal.NO_SUCH_ABILITY: "the unit has no such ability here",
    Refusal.NO_USES_LEFT: "no use of it is left",
    Refusal.WRONG_TARGET: "it cannot be aimed at that target",
    Refusal.NO_EFFECT: "it would affect nobody",
    Refusal.ALREADY_ATTACKED: "the unit has attacked this turn",
    Refusal.MUST_ATTACK_FIRST: "it follows an ordinary attack",
    Refusal.NO_COMMANDER: "there is no commander there to be reached",
}
