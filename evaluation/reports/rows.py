"""Each report's figures as the rows of one sheet: section, name, value, low, high, note."""

from collections.abc import Iterator

from warenv.evaluation.balance.compare import Difference
from warenv.evaluation.balance.study import Balance
from warenv.evaluation.intervals import Estimate
from warenv.evaluation.probe.run import Probe
from warenv.evaluation.reports.files import Row
from warenv.evaluation.tune.metrics import Metric
from warenv.evaluation.tune.rules_text import Edit


def _row(section: str, name: str, figure: Estimate, note: str = "") -> Row:
    return section, name, figure.score, figure.low, figure.high, note


def _differences(section: str, differences: list[Difference]) -> Iterator[Row]:
    return (_row(section, one.figure, one.change, "real" * one.real) for one in differences)


def _replaced(places: list[str]) -> Iterator[Row]:
    return (("replaced", place, "", "", "", "by drawn factions and armies") for place in places)


def balance_rows(balance: Balance) -> Iterator[Row]:
    matrix = balance.matrix
    for section, listed in (("listed", balance.listed), ("listed before", balance.listed_before)):
        if listed:
            yield _row(section, "red against blue", listed, "the scenario as it is written")
    yield from _replaced(balance.replaced)
    yield from (_row("matchup", f"{one.a} against {one.b}", one) for one in matrix.matchups)
    yield from (_row("faction", name, figure) for name, figure in matrix.factions.items())
    yield from (_row("overall", key, figure) for key, figure in vars(matrix).items() if isinstance(figure, Estimate))
    yield "overall", "mean_rounds", matrix.mean_rounds
    if flow := balance.flow:
        yield _row("overall", "comebacks", flow.comebacks)
        yield from (("overall", "dice_share", flow.dice_share), ("overall", "army_share", flow.army_share))
        yield from (_row("skill", name, figure) for name, figure in flow.skill.items())
    yield from (("unit cost", one.unit, one.cost, one.low, one.high, one.name) for one in balance.units)
    yield from (_row("defender by budget", str(budget), figure) for budget, figure in balance.defence.items())
    for usage in balance.parts:
        yield _row(f"{usage.kind} worth", usage.part, usage.worth, usage.name)
        yield f"{usage.kind} used in", usage.part, usage.used_in, "", "", usage.name
    yield from _differences("change", balance.changes)
    yield from _differences("second opinion", balance.second_opinion.differences if balance.second_opinion else [])
    for point in balance.sweep.points if balance.sweep else ():
        figures = point.factions | {"draws": point.draw_rate} | ({"its holders": point.holder} if point.holder else {})
        figures |= {"red as listed": point.listed} if point.listed else {}
        yield from (_row("sweep", name, figure, str(point.value)) for name, figure in figures.items())


def probe_rows(probe: Probe) -> Iterator[Row]:
    yield from _replaced(probe.replaced)
    yield from _finding_rows(probe)


def _finding_rows(probe: Probe) -> Iterator[Row]:
    for finding in probe.findings + probe.blind_spots:
        yield finding.kind, " ".join(finding.culprits), finding.score, finding.low, finding.high, finding.summary
        yield from (_row("blame", one.culprit, one.loss, one.ablation) for one in finding.blames)
    yield from (("equilibrium", one.text, one.share, "", "", one.general) for one in probe.equilibrium)


def tune_rows(
    edits: list[Edit], before: list[Metric], after: list[Metric], probe: Probe | None, replaced: list[str]
) -> Iterator[Row]:
    yield from _replaced(replaced)
    yield from (("edit", edit.line, str(edit.after), "", "", f"was {edit.before}") for edit in edits)
    for section, metrics in (("before", before), ("after", after)):
        yield from (_row(section, metric.name, metric.figure, "missed" * bool(metric.miss)) for metric in metrics)
    yield from _finding_rows(probe) if probe else ()
