"""Suspicions of a rules file's own edits. Ordinary armies show them, where the best would hide them behind worse."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from warenv.evaluation.armies import ANY, Terms
from warenv.evaluation.lines import owner_of
from warenv.evaluation.probe.blame import LEAST_SHIFT, log_odds, trials_of
from warenv.evaluation.probe.claims import Claim, refit
from warenv.evaluation.probe.ground import Ground, Mixture, Strategy
from warenv.evaluation.probe.suspicions import drawn, of_the_game, only_work
from warenv.evaluation.remedies import Remedy
from warenv.game.design import Army, Design

_MASSES, _MOST_MASSES, _MOST_SUBJECTS, _FINALISTS = 12, 5, 30, 6
_LEAST_LOOK, _LEAST_TRIAL = 24, 16
_FAIR_COSTS = 0.1
"""Armies whose costs differ by a greater share than this are not compared."""


class Audit:
    def __init__(self, ground: Ground) -> None:
        self._ground, design = ground, Design.of(ground.system)
        self.edits: dict[str, list[Remedy]] = {}
        """By the unit, faction or work that each belongs to, or by "" for the rules of the whole game."""
        for remedy in (one for one in ground.remedies if one.edited):
            owner = owner_of(design, remedy.line)
            self.edits.setdefault(owner and (design.parts[owner].owner or owner), []).append(remedy)
        self.raised = 0

    def claims(self, likeliest: list[str], effort: float) -> list[Claim]:
        """Those to which one edit seems to add most, the greatest first. `likeliest` ranks the units and factions."""
        if not (claims := list(islice(self._views(likeliest), max(round(0.5 * effort / _LEAST_LOOK), _FINALISTS)))):
            return []
        self.raised, system = len(claims), self._ground.system
        looks = self._ground.play(
            [one.pairing(system) for one in claims], max(round(0.25 * effort / len(claims)), _LEAST_LOOK)
        )
        figures = [claim.values(look).mean() for claim, look in zip(claims, looks, strict=True)]
        turned = (
            (claim.turned(), 1 - figure) if claim.kind == "lopsided" and figure < 0.5 else (claim, figure)
            for claim, figure in zip(claims, figures, strict=True)
        )
        claims = [claim for claim, figure in turned if figure > claim.bar - 0.04]
        for share, keep in ((0.45, _FINALISTS), (0.3, _FINALISTS)):
            shifts = self._shifts(claims, share * effort)
            claims = [claims[at] for at in np.argsort(shifts)[::-1][:keep] if shifts[at] > LEAST_SHIFT / 2]
        return claims

    def _views(self, likeliest: list[str]) -> Iterator[Claim]:
        """A rule of the whole game may favour any part, so then all are looked at, though less closely."""
        ground, design = self._ground, Design.of(self._ground.system)
        everyone, masses = drawn(ground), {key: self._massed(key) for key in design.parts}
        crowds = [everyone, *[one for one in masses.values() if one][:_MOST_MASSES]]
        subjects = [key for key in dict.fromkeys([*likeliest, *self.edits]) if key in self.edits or "" in self.edits]
        views: list[Claim] = []
        for key in sorted(subjects, key=lambda key: key not in self.edits or bool(key))[:_MOST_SUBJECTS]:
            for crowd in crowds if key in self.edits else [everyone]:
                views += [replace(one, narrow=crowd is not everyone) for one in self._among(crowd, key)]
            if masses.get(key):
                views.append(Claim("lopsided", key, masses[key], drawn(ground, ANY.banning(key)), narrow=True))
        yield from (replace(claim, if_own=True) for claim in views if self._is_fair(claim))

    def _among(self, crowd: Mixture, key: str) -> Iterator[Claim]:
        """Much the same armies with the part and without it."""
        ground, design = self._ground, Design.of(self._ground.system)
        if not key:
            yield from of_the_game(ground, crowd, None, ())
        elif design.parts[key].kind != "work":
            holders = refit(ground, ground.system, crowd, Terms(key))
            others = holders if design.parts[key].kind == "unit" else crowd
            yield Claim("lopsided", key, holders, refit(ground, ground.system, others, ANY.banning(key)))
        elif design.defender is not None:
            builders = refit(ground, ground.system, crowd, only_work(design, key))
            yield Claim("fortress", key, builders, refit(ground, ground.system, builders, ANY), seat=design.defender)

    def _massed(self, key: str) -> Mixture:
        """Armies with as many of a unit as they may have, if that is most of the army."""
        recruiter, terms = self._ground.recruiter(), Terms(key)
        some = (recruiter.draw(terms) for _ in range(_MASSES * (recruiter.design.parts[key].kind == "unit")))
        wishes = (Army(one.faction, (key,) * len(one.units) + one.units) for one in some if one)
        armies = Counter(filter(None, (recruiter.nearest(wish, terms) for wish in wishes)))
        return {
            Strategy(army, self._ground.general.name): count / armies.total()
            for army, count in armies.items()
            if 2 * army.units.count(key) > len(army.units)
        }

    def _is_fair(self, claim: Claim) -> bool:
        if not (claim.heroes and claim.foes):
            return False
        design = Design.of(self._ground.system)
        costs = [np.mean([design.cost(one.army) for one in side]) for side in (claim.heroes, claim.foes)]
        return bool(min(costs) >= (1 - _FAIR_COSTS) * max(costs))

    def _shifts(self, claims: list[Claim], effort: float) -> list[float]:
        """For each claim, roughly the most that one edit adds to its edge, in log odds."""
        ground, found = self._ground, []
        suspects = [[one for key in {claim.subject, ""} for one in self.edits.get(key, ())] for claim in claims]
        # A file with very many edits has only its first claims tried, which leaves time for the search.
        while len(suspects) > 1 and _LEAST_TRIAL * sum(len(one) + 1 for one in suspects) > 2 * effort:
            suspects.pop()
        battles = max(round(effort / (sum(len(one) + 1 for one in suspects) or 1)), _LEAST_TRIAL)
        for claim, remedies in zip(claims, suspects, strict=False):
            undone = [fitted.pairing(system) for _, system, fitted in trials_of(ground, claim, remedies)]
            played = ground.play([claim.pairing(ground.system), *undone], battles)
            now, *others = (values.mean() for values in claim.steady_values(played))
            found.append(log_odds(now) - log_odds(max(min(others, default=now), claim.par)))
        return found
