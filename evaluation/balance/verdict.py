"""A balance study in a few sentences."""

from collections.abc import Iterator

from warenv.evaluation.balance.compare import Difference
from warenv.evaluation.balance.study import Balance
from warenv.evaluation.replaced import drawn_armies_note


def _shifts(differences: list[Difference]) -> str:
    return "; ".join(
        f"{one.figure} from {one.before:{form}} to {one.after:{form}}"
        for one in differences
        if one.real
        for form in [".1f" if one.kind == "length" else ".1%"]
    )


def about_listed(balance: Balance) -> Iterator[str]:
    """What the scenario's own armies score, and that the other figures are not of them."""
    if listed := balance.listed:
        before = f" Under {balance.against} it scores {balance.listed_before}." if balance.listed_before else ""
        yield f"In the scenario as it is listed, red scores {listed} in {listed.battles:,} battles.{before}"
        yield f"{drawn_armies_note(balance.replaced)} The other figures are of those drawn armies."


def verdict(balance: Balance) -> Iterator[str]:
    matrix = balance.matrix
    if not balance.complete:
        yield "The study was stopped early. It has only the parts below, and its intervals may be wider than asked for."
    if balance.against:
        real = _shifts(balance.changes)
        yield (
            f"Real changes from {balance.against}: {real}."
            if real
            else f"No figure differs from {balance.against} beyond chance."
        )
    (best, top), *_, (worst, bottom) = matrix.factions.items()
    if max(one.low for one in matrix.factions.values()) > min(one.high for one in matrix.factions.values()):
        yield f"The strongest faction is {best} ({top.score:.1%}), and the weakest {worst} ({bottom.score:.1%})."
    else:
        yield "No faction is clearly stronger than another at this precision."
    if balance.units and (dearest := balance.units[0]).low > (cheapest := balance.units[-1]).high:
        yield f"Units are worth from {cheapest.cost:.0f} ({cheapest.name}) to {dearest.cost:.0f} ({dearest.name})."
    if idle := [usage.name for usage in balance.parts if usage.used_in < 0.02]:
        yield f"All but never used: {', '.join(idle)}."
    played = f"{balance.general} commanded both sides"
    if not (opinion := balance.second_opinion):
        yield f"{played}. Another general may find other strengths."
    elif disputes := _shifts(opinion.differences):
        yield f"{played}, and {opinion.general} disagrees: {disputes}."
    else:
        yield f"{played}, and {opinion.general} does not disagree beyond chance, in {opinion.battles:,} battles."
