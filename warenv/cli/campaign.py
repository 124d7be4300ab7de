"""`warenv campaign`."""

from argparse import Namespace

from warenv.agents import load_general
from warenv.cli.terminal import check_free, given_or_fresh, show
from warenv.core.battles import Battles
from warenv.core.errors import InputError
from warenv.core.files import write_atomically
from warenv.evaluation.recording import play_out
from warenv.systems.hordes.campaign import Campaign, Party


def _party_figures(party: Party) -> dict[str, list[str]]:
    return {
        "characters": [one.name for one in party.at_large],
        "captives": sorted(party.captives),
        "allies": [", ".join(f"{one.count} {one.name or one.type}" for one in elements) for elements in party.allies],
        "artefacts": party.artefacts,
    }


def _fight(campaign: Campaign, name: str, seed: int) -> dict[int, dict[str, str]]:
    """Every battle before the next adventure. Returns the characters' fates, by chapter."""
    general, fates = load_general(name), {}
    while campaign.chapter and campaign.chapter.battle:
        place, system = campaign.done, campaign.next_battle()
        (battles := Battles(system, 1)).start(battles.rows, seed, place)
        play_out(general, battles)
        fates[place] = {who: str(fate) for who, fate in campaign.record(system, battles).items()}
    return fates


def run(arguments: Namespace) -> None:
    if arguments.fight and arguments.next:
        raise InputError("--next cannot be given with --fight, which leaves no battle before the next adventure")
    campaign, seed = Campaign(arguments.file), given_or_fresh(arguments.seed)
    for path in filter(None, (arguments.out, arguments.next)):
        check_free(path, arguments.overwrite)
    fates = _fight(campaign, arguments.general, seed) if arguments.fight else {}
    if arguments.next:
        if not (campaign.chapter and campaign.chapter.battle):
            raise InputError(f"--next: {_what_next(campaign)}")
        write_atomically(arguments.next, campaign.next_scenario_text().encode())
    if arguments.out:
        write_atomically(arguments.out, campaign.text().encode())

    lines, party = [], _party_figures(campaign.party)
    chapters = [
        {"name": one.name, "result": one.result, "fates": fates.get(place, {})}
        for place, one in enumerate(campaign.chapters[: campaign.done])
    ]
    for place, one in enumerate(campaign.chapters[: campaign.done]):
        lines += [f"{place + 1}. {one.name}: {one.result}" + f" (fought with seed {seed})" * (place in fates)]
        lines += [f"   {who}: {fate}" for who, fate in fates.get(place, {}).items()]
    lines += [f"{key.capitalize()}: {'; '.join(values)}" for key, values in party.items() if values]
    lines += [f"Now {_what_next(campaign)}."]
    lines += ["These results are not saved; --out FILE keeps them."] * bool(fates and not arguments.out)
    upcoming = campaign.chapter and campaign.chapter.name
    show(arguments.json, {"seed": seed, "chapters": chapters, "party": party, "next": upcoming}, *lines)


def _what_next(campaign: Campaign) -> str:
    if not (chapter := campaign.chapter):
        return "the campaign is over"
    if chapter.battle:
        return f"the battle {chapter.name!r} is next: --fight it, or write it out with --next and enter its `result`"
    return f"the adventure {chapter.name!r} is next: enter its `result` in the file"
