"""What Hilltop's files may say, and its orders and events in words."""

from typing import Annotated

import pydantic

import warenv.plugin as wp
from warenv_hilltop import features, parts, rules


class Scenario(wp.BaseScenario):
    rows: Annotated[list[str], pydantic.Field(min_length=1, max_length=rules.MAX_SIDE)]


class Rules(wp.BaseRules):
    figures: Annotated[wp.Whole, pydantic.Field(ge=1, le=20)]
    hit_on: wp.Positive
    brace: wp.Count
    flank: wp.Count


class Hilltop(wp.System[Scenario, Rules]):
    name = "hilltop"
    scenario_schema, rules_schema, kernels = Scenario, Rules, rules.KERNELS
    parts = (features.HilltopFeatures, wp.Lookahead, parts.HilltopDrawing, parts.HilltopSaving)

    def set_up(self, setup: rules.Setup) -> wp.Shape:
        field, rows, signs = setup.field, self.scenario.rows, "".join(self.scenario.rows)
        field.width, field.height = len(rows[0]), len(rows)
        if field.width > rules.MAX_SIDE or any(len(row) != field.width for row in rows) or set(signs) - set(".n#RB"):
            raise wp.InputError(f"rows: each should have as many of the signs . n # R B, at most {rules.MAX_SIDE}")
        field.reds, field.count = signs.count("R"), signs.count("R") + signs.count("B")
        if not 0 < field.reds < field.count <= rules.MAX_BANDS:
            raise wp.InputError(f"rows: each side needs a band, and there can be {rules.MAX_BANDS} in all")
        for key, value in self.rules:
            setattr(field, key, value)
        for square, sign in enumerate(signs):
            field.ground[square] = {"n": rules.HILL, "#": rules.ROCK}.get(sign, rules.OPEN)
        starts = sorted(("RB".index(sign), square) for square, sign in enumerate(signs) if sign in "RB")
        for index, (side, square) in enumerate(starts):
            setup.bands[index] = rules.Band(side, square % field.width, square // field.width, field.figures)
        return wp.Shape(sides=(0, 1), action_count=len(rules.DX), board=(field.height, field.width))

    def card(self, battle: wp.Bytes, action: int) -> wp.Card:
        state = self.record_of(battle)
        band = state.bands[state.active]
        subject, square = (
            f"Band at {wp.square_name(band.x, band.y)}",
            (band.x + rules.DX[action], band.y + rules.DY[action]),
        )
        if action == wp.PASS:
            return wp.Card("pass", subject, "brace")
        if (target := rules.band_at(state, *square)) == wp.NOBODY:
            return wp.Card("move", subject, f"move to {wp.square_name(*square)}", square)
        needed = rules.roll_needed(state, band, state.bands[target])
        odds = f"{band.figures}d6, hitting on {needed}+"
        return wp.Card("attack", subject, f"charge {wp.square_name(*square)}", square, odds, (7 - needed) / 6)

    def event_text(self, battle: wp.Bytes, event: wp.Event) -> str:
        first, second, third = event.numbers[:3]
        who = f"{wp.SIDES[self.record_of(battle).bands[event.actor].side]} band {event.actor + 1}"
        if event.kind == rules.EventKind.CHARGE:
            return f"{who} charges band {event.target + 1}: {first} of {second} dice hit on {third}+"
        return (
            f"{who} braces"
            if event.kind == rules.EventKind.BRACE
            else f"{who} moves to {wp.square_name(first, second)}"
        )
