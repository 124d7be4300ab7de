"""Measuring a set of rules against the targets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warenv.evaluation.armies import ANY, Terms
from warenv.evaluation.balance.matchups import Tournament, plan_matchups
from warenv.evaluation.intervals import Estimate, estimate, mean_of, steadied
from warenv.evaluation.probe.ground import Ground, Mixture, Pairing
from warenv.evaluation.probe.metagame import Metagame
from warenv.evaluation.probe.suspicions import MOST_UNITS, drawn
from warenv.evaluation.tune.targets import Targets
from warenv.game.design import Design
from warenv.game.variants import Variants

_FINE = 0.03


@dataclass(frozen=True)
class Gauge:
    name: str
    figure: Estimate
    least: float
    most: float
    exposure: NDArray[np.float64]
    """By part: how many more of it the side whose score this is has. For draws, how many both sides have."""
    pairing: Pairing | None = None
    """If it is of the best armies."""
    of_draws: bool = False
    subject: str = ""

    @property
    def miss(self) -> float:
        return max(self.least - self.figure.score, self.figure.score - self.most, 0)

    @property
    def clear_miss(self) -> float:
        """Less what chance would often account for. Among many coarse gauges some are always far out, so more then."""
        error = (self.figure.high - self.figure.low) / 4
        return max(self.miss - error - max(error - _FINE, 0), 0)


def _exposure(ground: Ground, mixture: Mixture, defends: float = 0.5) -> NDArray[np.float64]:
    defends *= Design.of(ground.system).defender is not None
    rows = [share * ground.recruiter().exposure(strategy.army, defends) for strategy, share in mixture.items()]
    total: NDArray[np.float64] = np.sum([np.zeros(len(Design.of(ground.system).parts)), *rows], 0)
    return total


def _score_of(steady: NDArray[np.float64]) -> Estimate:
    """From scores with the luck taken out, which may lie outside 0 to 1."""
    figure = mean_of(steady) if np.ptp(steady) > 1e-9 else estimate(steady)
    return Estimate(*np.clip([figure.score, figure.low, figure.high], 0, 1).tolist())


def faction_gauges(ground: Ground, targets: Targets, battles: float) -> list[Gauge]:
    system, widest = ground.system, targets.widest_matchup / 100
    fields = max(round(battles / len(Variants.of(system).factions) / max(len(Variants.of(system).factions) - 1, 1)), 4)
    matches = plan_matchups(system, ground.general, fields, ground.seed, ground.next_battle)
    ground.next_battle += fields
    tournament = Tournament(system, ground.referee.play(matches))
    factions = {part.line[-1]: key for key, part in Design.of(system).parts.items() if part.kind == "faction"}
    armies = {name: drawn(ground, Terms(key), dearest=False) for name, key in factions.items()}
    has = {name: _exposure(ground, mixture) for name, mixture in armies.items()}
    gauges = [
        Gauge(f"{a} against {b}", _score_of(row), 1 - widest, widest, has[a] - has[b])
        for (a, b), row in tournament.matchups(steady=True).items()
    ]
    overall, typical = {key: rows.mean(0) for key, rows in tournament.overall().items()}, np.mean(list(has.values()), 0)
    gauges.append(Gauge("draws", estimate(overall["draw_rate"]), 0, targets.draws / 100, 2 * typical, of_draws=True))
    if (seat := Design.of(system).defender) is not None:
        lead = np.mean([_exposure(ground, one, 1) - _exposure(ground, one, 0) for one in armies.values()], 0)
        figure = estimate(1 - overall["red_seat"] if seat else overall["red_seat"])
        gauges.append(Gauge("the defender", figure, targets.least_defender / 100, targets.most_defender / 100, lead))
    return gauges


def army_gauges(game: Metagame, targets: Targets, battles: float) -> list[Gauge]:
    """The equilibrium against the best army without each of its main units, and with each unit that it leaves out."""
    ground, design = game.ground, Design.of(game.ground.system)
    mixture = game.solve(3, battles / 9)
    exposure = _exposure(ground, mixture)
    has = dict(zip(design.parts, exposure, strict=True))
    units = [
        key for key, part in design.parts.items() if part.kind == "unit" and ground.recruiter().factions(Terms(key))
    ]
    wanted = {ANY.banning(unit): unit for unit in units if has[unit] >= 0.9}
    wanted |= {Terms(unit): unit for unit in [unit for unit in units if has[unit] < 0.05][:MOST_UNITS]}
    if not wanted:
        return []
    replies = game.replies(list(wanted), 0.42 * battles)
    pairings = {terms: Pairing(ground.system, mixture, {one: 1}) for terms, one in replies.items()}
    game.starts += [one for one in replies.values() if one not in game.starts]
    gauges = []
    played = ground.play(list(pairings.values()), max(round(0.25 * battles / len(wanted)), 20))
    for (terms, pairing), results in zip(pairings.items(), played, strict=True):
        figure, unit = _score_of(steadied(results.scores, results.luck)), wanted[terms]
        lead, name = exposure - _exposure(ground, pairing.foes), design.parts[unit].name
        if terms.needs:
            least = targets.worst_unit / 100
            gauges.append(Gauge(f"the best army with {name}", figure.opposite(), least, 1, -lead, pairing))
        else:
            most = targets.best_army / 100
            gauges.append(
                Gauge(f"the best armies against those without {name}", figure, 0, most, lead, pairing, subject=unit)
            )
    return gauges
