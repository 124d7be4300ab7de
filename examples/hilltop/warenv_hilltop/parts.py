"""A position as a picture, and as a file."""

import warenv.plugin as wp
from warenv_hilltop import rules

GROUNDS = {rules.OPEN: "open", rules.HILL: "hill", rules.ROCK: "impassable"}


class HilltopDrawing(wp.Drawing):
    def scene(self, battle: wp.Bytes, side: int | None = None) -> wp.Scene:
        state = self.system.record_of(battle)
        field, tokens = state.field, []
        for index, band in enumerate(state.bands[: field.count]):
            if band.figures:
                caption = f"band {index + 1}: {band.figures} left{', braced' * band.braced}"
                sign, health, active = f"{index + 1:02}", band.figures / field.figures, index == state.active
                tokens.append(wp.Token(index, band.x, band.y, band.side, sign, caption, health, band.braced, active))
        ground = [[GROUNDS[rules.ground_at(state, x, y)] for x in range(field.width)] for y in range(field.height)]
        return wp.Scene(wp.title_for(state, state.round_limit, wp.SIDES[state.side]), ground, tokens, [])


class HilltopSaving(wp.Saving):
    event_kinds = rules.EventKind

    def settle(self, battle: rules.Battle) -> None:
        for index, band in enumerate(battle.bands[: battle.field.count]):
            is_free = (
                rules.band_at(battle, band.x, band.y) == index and rules.ground_at(battle, band.x, band.y) != rules.ROCK
            )
            wp.need(is_free or not band.figures, "its square has a rock or another band", "bands", index)
        rules.count_strength(battle)
        if not battle.result:
            wp.need(min(battle.strength[:]) > 0, "a battle that goes on needs figures on both sides", "bands")
            wp.need(battle.bands[battle.active].figures > 0, "this band has no figures", "active")
            rules.list_orders(battle)
