"""`warenv campaign` says where a campaign stands, and fights or writes out its next battle."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from warenv.agents import General, load_general
from warenv.cli.inputs import check_free, given_or_fresh, refuse_unused
from warenv.cli.terminal import shown_after_writing, tell_kept
from warenv.core.errors import InputError
from warenv.core.writing import write_together
from warenv.evaluation.recording import play_out
from warenv.evaluation.reports.naming import stems_beside
from warenv.game.battles import Battles
from warenv.game.campaigns import Campaign
from warenv.game.catalogue import load_campaign

Fates = dict[int, dict[str, str]]
"""What became of each character, by chapter."""


def _fight(campaign: Campaign[Any], general: General, seed: int, fates: Fates) -> None:
    """Fight every battle before the next adventure."""
    while campaign.chapter and campaign.chapter.battle:
        place = campaign.done
        play_out(general, battles := Battles.one(campaign.next_battle(), seed, place))
        fates[place] = campaign.record(battles)


def run(arguments: Namespace) -> None:
    if not arguments.fight:
        refuse_unused(arguments, ["--seed", "--general"], "no battle is fought without --fight")
    campaign, seed = load_campaign(arguments.file), given_or_fresh(arguments.seed)
    if arguments.out:
        check_free(arguments.out, arguments.overwrite, campaign.scenario_files())
    if arguments.next:
        check_free(arguments.next, arguments.overwrite, [campaign.path, *campaign.scenario_files()])
        if arguments.out and arguments.out.resolve() == arguments.next.resolve():
            raise InputError("--out and --next name the same file")
    fates: Fates = {}
    if arguments.fight:
        try:
            _fight(campaign, load_general(arguments.general), seed, fates)
        except (InputError, KeyboardInterrupt):
            if fates:
                _conclude(campaign, seed, fates, arguments, arguments.out and _beside_earlier(arguments.out, campaign))
            raise
    if arguments.next and not (campaign.chapter and campaign.chapter.battle):
        raise InputError(f"--next: {_what_next(campaign)}")
    _conclude(campaign, seed, fates, arguments, arguments.out)


def _beside_earlier(out: Path, campaign: Campaign[Any]) -> Path:
    """Where to keep fights that were cut short. They replace no file but their own, as another may be further on."""
    names = map(out.with_stem, stems_beside(out.stem, "interrupted"))
    return next(one for one in names if not one.exists() or one.samefile(campaign.path))


def _conclude(campaign: Campaign[Any], seed: int, fates: Fates, arguments: Namespace, out: Path | None) -> None:
    figures, lines = _standing(campaign, seed, fates)
    lines += ["These results are not saved; --out FILE keeps them."] * bool(fates and not out)
    texts = {out: campaign.text(out.parent)} if out else {}
    if arguments.next:
        texts[arguments.next] = campaign.next_scenario_text(arguments.next.parent)
    with shown_after_writing(arguments.json, figures, *lines):
        write_together({path: text.encode() for path, text in texts.items()})
        if out:
            tell_kept(arguments.out, out)


def _standing(campaign: Campaign[Any], seed: int, fates: Fates) -> tuple[dict[str, Any], list[str]]:
    """Where the campaign stands, as figures for --json and as lines of text."""
    lines, party = [], campaign.party_lists()
    chapters = [
        {"name": one.name, "result": one.result, "fates": fates.get(place, {})}
        for place, one in enumerate(campaign.chapters[: campaign.done])
    ]
    for place, one in enumerate(campaign.chapters[: campaign.done]):
        lines += [f"{place + 1}. {one.name}: {one.result}" + f" (fought with seed {seed})" * (place in fates)]
        lines += [f"   {who}: {fate}" for who, fate in fates.get(place, {}).items()]
    lines += [f"{key.capitalize()}: {'; '.join(values)}" for key, values in party.items() if values]
    lines += [f"Now {_what_next(campaign)}."]
    upcoming = campaign.chapter and campaign.chapter.name
    return {"seed": seed if fates else None, "chapters": chapters, "party": party, "next": upcoming}, lines


def _what_next(campaign: Campaign[Any]) -> str:
    if not (chapter := campaign.chapter):
        return "the campaign is over"
    if chapter.battle:
        return f"the battle {chapter.name!r} is next: --fight it, or write it out with --next and enter its `result`"
    return f"the adventure {chapter.name!r} is next: enter its `result` in the file"
