"""Measuring a set of rules against the targets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warenv.evaluation.armies import ANY, Constraints
from warenv.evaluation.balance.matchups import Tournament, plan_matchups
from warenv.evaluation.intervals import Estimate, estimate, mean_of, with_control_variate
from warenv.evaluation.probe.evaluator import Evaluator, Mixture, Pairing
from warenv.evaluation.probe.metagame import Metagame
from warenv.evaluation.probe.proposals import MOST_UNITS, drawn
from warenv.evaluation.tune.targets import Targets

_FINE = 0.03


@dataclass(frozen=True)
class Metric:
    name: str
    figure: Estimate
    least: float
    most: float
    exposure: NDArray[np.float64]
    """How many more of each part the scoring side has; or for draws, how many both sides have."""
    pairing: Pairing | None = None
    """The pairing that was played, if the metric is of the best armies."""
    of_draws: bool = False
    subject: str = ""

    @property
    def miss(self) -> float:
        return max(self.least - self.figure.score, self.figure.score - self.most, 0)

    @property
    def clear_miss(self) -> float:
        """The miss, less what chance would often account for. Some of many coarse metrics are always far out."""
        error = (self.figure.high - self.figure.low) / 4
        return max(self.miss - error - max(error - _FINE, 0), 0)


def _exposure(evaluator: Evaluator, mixture: Mixture, seats: tuple[int, ...] = (0, 1)) -> NDArray[np.float64]:
    rows = [share * evaluator.sampler.exposure(strategy.army, seats) for strategy, share in mixture.items()]
    total: NDArray[np.float64] = np.sum([np.zeros(len(evaluator.design.parts)), *rows], 0)
    return total


def _score_of(adjusted: NDArray[np.float64]) -> Estimate:
    """The mean of scores that have had the luck taken out, and so may lie outside 0 to 1."""
    figure = mean_of(adjusted) if np.ptp(adjusted) > 1e-9 else estimate(adjusted)
    return Estimate(*np.clip([figure.score, figure.low, figure.high], 0, 1).tolist())


def faction_metrics(evaluator: Evaluator, targets: Targets, battles: float) -> list[Metric]:
    system, design, widest = evaluator.system, evaluator.design, targets.widest_matchup / 100
    factions = {design.parts[key].line[-1]: key for key in design.ids_of("faction")}
    fields = max(round(battles / len(factions) / max(len(factions) - 1, 1)), 4)
    matches = plan_matchups(system, evaluator.general, fields, evaluator.seed, evaluator.reserve(fields))
    tournament = Tournament(system, evaluator.runner.play(matches))
    armies = {name: drawn(evaluator, Constraints(key), dearest=False) for name, key in factions.items()}
    has = {name: _exposure(evaluator, mixture) for name, mixture in armies.items()}
    metrics = [
        Metric(f"{a} against {b}", _score_of(row), 1 - widest, widest, has[a] - has[b])
        for (a, b), row in tournament.matchups(adjusted=True).items()
    ]
    overall, typical = {key: rows.mean(0) for key, rows in tournament.overall().items()}, np.mean(list(has.values()), 0)
    metrics.append(Metric("draws", estimate(overall["draw_rate"]), 0, targets.draws / 100, 2 * typical, of_draws=True))
    if (seat := design.defender) is not None:
        leads = [_exposure(evaluator, one, (seat,)) - _exposure(evaluator, one, (1 - seat,)) for one in armies.values()]
        lead = np.mean(leads, 0)
        figure = estimate(1 - overall["red_seat"] if seat else overall["red_seat"])
        metrics.append(Metric("the defender", figure, targets.least_defender / 100, targets.most_defender / 100, lead))
    return metrics


def army_metrics(game: Metagame, targets: Targets, battles: float) -> list[Metric]:
    """The equilibrium against the best army without each of its main units, and with each unit that it leaves out."""
    evaluator, design = game.evaluator, game.evaluator.design
    mixture = game.solve(3, battles / 9)
    exposure = _exposure(evaluator, mixture)
    has = dict(zip(design.parts, exposure, strict=True))
    units = [key for key in design.ids_of("unit") if evaluator.sampler.factions(Constraints(key))]
    wanted = {ANY.banning(unit): unit for unit in units if has[unit] >= 0.9}
    wanted |= {Constraints(unit): unit for unit in [unit for unit in units if has[unit] < 0.05][:MOST_UNITS]}
    if not wanted:
        return []
    responses = game.responses(list(wanted), 0.42 * battles)
    pairings = {constraints: Pairing(evaluator.system, mixture, {one: 1}) for constraints, one in responses.items()}
    game.starts += [one for one in responses.values() if one not in game.starts]
    metrics = []
    played = evaluator.play(list(pairings.values()), max(round(0.25 * battles / len(wanted)), 20))
    for (constraints, pairing), results in zip(pairings.items(), played, strict=True):
        figure, unit = _score_of(with_control_variate(results.scores, results.luck)), wanted[constraints]
        lead, name = exposure - _exposure(evaluator, pairing.foes), design.parts[unit].name
        if constraints.needs:
            least = targets.worst_unit / 100
            metrics.append(Metric(f"the best army with {name}", figure.opposite(), least, 1, -lead, pairing))
        else:
            title = f"the best armies against those without {name}"
            metrics.append(Metric(title, figure, 0, targets.best_army / 100, lead, pairing, subject=unit))
    return metrics
