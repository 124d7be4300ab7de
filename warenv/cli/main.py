"""The arguments of each command. A command's own module, and the engine, are imported only when it runs."""

import argparse
import importlib
import io
import math
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any, NoReturn

from warenv.core import limits
from warenv.core.cores import cores
from warenv.core.errors import InputError
from warenv.core.names import BuiltIn, unknown
from warenv.game.registry import built_in, systems

_GENERAL = "random, greedy, tactician, kiter, turtle, search, recruit, veteran, champion, a plug-in's own, or a path"
_SKIRMISH, _TACTICIAN, _VETERAN = BuiltIn("skirmish"), BuiltIn("tactician"), BuiltIn("veteran")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Given)
        self.set_defaults(given=frozenset())

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


class _Given(argparse.Action):
    """Stores the value, and adds the option to `given`, so that a command can tell it from the default."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: object, option: str | None = None
    ) -> None:
        setattr(namespace, self.dest, value)
        namespace.given = namespace.given | set(self.option_strings)


def _number(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            number = kind(text)
        except ValueError:
            number = math.nan
        if not low <= number <= high:
            whole = "whole " * (kind is int)
            raise argparse.ArgumentTypeError(f"expected a {whole}number from {low} to {high}, not {text!r}")
        return number

    return parse


def _cluster(text: str) -> str:
    """Check a cluster's address while parsing, so that nothing has been written when it is refused."""
    from warenv.evaluation.cluster import checked_address

    try:
        return checked_address(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _add_check(parser: argparse.ArgumentParser) -> None:
    """Check a scenario, a rules file, a saved battle or a campaign."""
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--rules", help="check a scenario under these rules in place of its own")
    _add_json(parser)


def _add_match(parser: argparse.ArgumentParser) -> None:
    """Play battles between two generals."""
    _add_scenario(parser)
    parser.add_argument("--red", default=_TACTICIAN, metavar="G", help=f"{_GENERAL} (default: %(default)s)")
    parser.add_argument("--blue", default=_TACTICIAN, metavar="G", help="the same for blue")
    _add_battles(parser, "default: %(default)s")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="also write the first battle as a replay")
    _add_overwrite(parser)


def _add_rank(parser: argparse.ArgumentParser) -> None:
    """Rate generals in a round robin."""
    parser.add_argument("generals", nargs="+", metavar="G", help=_GENERAL)
    _add_scenario(parser, "--scenario")
    _add_battles(parser, "for each pair, half in each seat (default: %(default)s)")
    moved = "play under many drawn rules, with each stat moved by up to this much"
    parser.add_argument("--move-stats", type=_number(float, 0, 90), default=0, metavar="PERCENT", help=moved)
    parser.add_argument("--drawn", action="store_true", help="play many drawn scenarios, of every size and kind")


def _add_battles(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--battles", type=_number(int, 1, limits.MAX_BATTLES), default=1000, metavar="N", help=meaning)
    parser.add_argument("--mirror", action="store_true", help="give blue the same factions and armies as red")


def _add_balance(parser: argparse.ArgumentParser) -> None:
    """Measure the factions, units, abilities and traps, and write a report."""
    _add_study(parser, "stop after this long, and keep what there is (default: no limit)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where balance.html, .json and .csv go")
    _add_precision(parser)
    parser.add_argument("--quick", action="store_true", help="play only the faction match-ups")
    parser.add_argument("--against", metavar="RULES", help="show what has changed from these rules")
    parser.add_argument("--sweep", metavar="LINE=VALUES", help="plot one line's effect: units.artillery.hp=40:80:10")
    parser.add_argument(
        "--check", metavar="G", help="a second opinion (default: search:quick, in a full study by veteran)"
    )


def _add_probe(parser: argparse.ArgumentParser) -> None:
    """Hunt for degenerate strategies, and name the rules to blame."""
    _add_study(parser, "default: %(default)s")
    parser.set_defaults(minutes=5)
    parser.add_argument("--out", type=Path, metavar="DIR", help="where probe.html, .json and .csv go")
    parser.add_argument("--recheck", type=Path, metavar="JSON", help="only play a finding of an earlier probe again")
    parser.add_argument("--finding", type=_number(int, 1, 1000), default=1, metavar="N", help="which one (default: 1)")


def _add_tune(parser: argparse.ArgumentParser) -> None:
    """Find the fewest and smallest edits that balance the rules, and write them as a rules file."""
    _add_study(parser, "default: %(default)s")
    parser.set_defaults(minutes=10)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the new rules file")
    _add_overwrite(parser)
    parser.add_argument("--targets", type=Path, metavar="FILE", help="a TOML file of what to aim at")
    locks = "leave this alone, such as units.fighter or 'units.*.speed'; repeat for several"
    parser.add_argument("--lock", action="append", default=[], metavar="LINE", help=locks)


def _add_study(parser: argparse.ArgumentParser, minutes: str) -> None:
    _add_scenario(parser)
    parser.add_argument("--general", default=_VETERAN, metavar="G", help=f"{_GENERAL} (default: %(default)s)")
    _add_minutes(parser, minutes)


def _add_minutes(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--minutes", type=_number(float, 0.001, limits.MAX_MINUTES), metavar="M", help=meaning)


def _add_train(parser: argparse.ArgumentParser) -> None:
    """Train a general."""
    _add_scenario(parser)
    _add_training(parser, "the run's folder, which then loads as a general", "2, or on --resume what was left")
    opponents = f"{_GENERAL}; repeat for several (default: the scripts, less one that is held out)"
    parser.add_argument("--opponent", action="append", metavar="G", help=opponents)
    parser.add_argument(
        "--settings", metavar="FILE", help="a TOML file, or a preset: brisk, dogged, recruit, veteran or exploiter"
    )
    parser.add_argument("--from", dest="start", metavar="G", help="fine-tune a copy of this trained general")
    parser.add_argument("--resume", action="store_true", help="go on with the run in DIR")


def _add_demo(parser: argparse.ArgumentParser) -> None:
    """Train a general briefly, play it against others, and write a balance report with it."""
    _add_scenario(parser)
    _add_training(parser, "where the general and the report go", "%(default)s")
    parser.set_defaults(minutes=1, opponent=None, settings=None, start=None, resume=False)
    _add_precision(parser)


def _add_export(parser: argparse.ArgumentParser) -> None:
    """Write a trained general as one ONNX file."""
    parser.add_argument("general", metavar="G", help="recruit, veteran, or the path of a saved one")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.onnx")
    parser.add_argument("--system", help=f"whose veteran: {', '.join(systems())} (default: war-scene)")
    _add_character(parser)
    _add_overwrite(parser)
    _add_json(parser)


def _add_advise(parser: argparse.ArgumentParser) -> None:
    """Give a general's orders for the position in a scenario or a saved battle."""
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--general", default=_VETERAN, metavar="G", help=f"{_GENERAL} (default: %(default)s)")
    _add_character(parser)
    playouts = "play the position out this often for the win chance (default: 400, or what fits in a second)"
    parser.add_argument("--playouts", type=_number(int, 0, limits.MAX_BATTLES), metavar="N", help=playouts)
    _add_rules(parser)
    _add_seed(parser)
    _add_threads(parser)
    _add_json(parser)


def _add_odds(parser: argparse.ArgumentParser, seed: int | None = 0, told: str = "") -> None:
    """Give the exact outcome tables of a day of Demon Lord warfare."""
    parser.add_argument("file", metavar="FILE", help="a scenario or a saved battle")
    _add_rules(parser)
    _add_seed(parser, seed, told)
    _add_json(parser)


def _add_resolve(parser: argparse.ArgumentParser) -> None:
    """Roll one battle, and tell it step by step."""
    _add_odds(parser, None, "a saved battle's own dice, or else a fresh one, which is shown")
    parser.add_argument("--general", default=_VETERAN, metavar="G", help="who makes the choices left open")


def _add_campaign(parser: argparse.ArgumentParser) -> None:
    """Say where a Hordes campaign stands, and fight or write out its next battle."""
    parser.add_argument("file", metavar="FILE", help="a campaign file, or korog")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--fight", action="store_true", help="fight every battle before the next adventure")
    either.add_argument("--next", type=Path, metavar="FILE", help="write the next battle as a scenario")
    parser.add_argument("--general", default=_VETERAN, metavar="G", help="who commands both sides in a fight")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the campaign, with those results")
    _add_overwrite(parser)
    _add_seed(parser, None, "a fresh one, which is shown")
    _add_json(parser)


def _add_table(parser: argparse.ArgumentParser) -> None:
    """Serve the browser table, and its API, on this machine."""
    parser.add_argument("files", nargs="*", metavar="FILE", help="scenarios to offer as well")
    _add_rules(parser)
    parser.add_argument("--general", action="append", default=[], metavar="G", help="offer this saved general too")
    parser.add_argument("--port", type=_number(int, 0, 65535), default=8765, help="0 for any (default: %(default)s)")
    parser.add_argument("--dir", type=Path, metavar="DIR", help="where battles are kept (default: your data folder)")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")


def _add_replay(parser: argparse.ArgumentParser) -> None:
    """Open a replay in the browser, or write it as a page or a GIF."""
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--out", type=Path, metavar="FILE", help="a .html or .gif file")
    _add_overwrite(parser)
    _add_json(parser)


def _add_import(parser: argparse.ArgumentParser) -> None:
    """Turn a spreadsheet or 5e monsters into a rules file, or a Tiled map into a scenario."""
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    units = kinds.add_parser("units", help="a CSV or xlsx sheet, or 5e SRD monsters in JSON, to a rules file")
    tiled = kinds.add_parser("map", help="a Tiled map (.tmx, .tmj or .json) to a scenario")
    for kind, out in ((units, "RULES.toml"), (tiled, "SCENARIO.toml")):
        kind.add_argument("file", type=Path, metavar="FILE")
        kind.add_argument("--out", type=Path, required=True, metavar=out)
        kind.add_argument("--rules", help="the preset or rules file to build on (default: as-written)")
        _add_overwrite(kind)
        _add_json(kind)
    units.add_argument("--only", action="append", metavar="NAME", help="import just this unit; repeat for several")
    units.add_argument("--prefix", default="", metavar="WORD", help="put this before each unit's id")
    units.add_argument("--encoding", metavar="NAME", help="of a text file that is not Unicode, such as cp1251")
    tiled.add_argument("--terrain", type=Path, metavar="FILE", help="a TOML table of tiles, classes and layers")


def _add_character(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--difficulty", type=str.lower, choices=("easy", "normal", "hard"), help="default: hard")
    parser.add_argument("--temperament", type=str.lower, choices=("aggressive", "cautious", "cunning"))


def _add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace a file that is already there")


def _add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", help="a preset or a rules file, in place of the scenario's own")


def _add_seed(parser: argparse.ArgumentParser, default: int | None = 0, told: str = "") -> None:
    meaning = f"default: {told or default}"
    parser.add_argument("--seed", type=_number(int, 0, limits.MAX_SEED), default=default, help=meaning)


def _add_threads(parser: argparse.ArgumentParser) -> None:
    threads = _number(int, 1, limits.MAX_THREADS)
    parser.add_argument("--threads", type=threads, default=cores(), metavar="N", help="default: one a core")


def _add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _add_scenario(parser: argparse.ArgumentParser, name: str = "scenario") -> None:
    scenarios = f"a file's path, or one that is installed: {', '.join(built_in('scenarios'))} (default: skirmish)"
    parser.add_argument(
        name, nargs="?", const=_SKIRMISH, default=_SKIRMISH, metavar="SCENARIO", help=scenarios.replace("%", "%%")
    )
    _add_rules(parser)
    _add_seed(parser)
    _add_threads(parser)
    parser.add_argument("--cluster", type=_cluster, metavar="ADDRESS", help="run the jobs on this running Ray cluster")
    _add_json(parser)


def _add_training(parser: argparse.ArgumentParser, out: str, minutes: str) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help=out)
    _add_minutes(parser, f"default: {minutes}")
    parser.add_argument("--device", type=str.lower, choices=("cpu", "cuda", "auto"), default="cpu", help="default: cpu")
    parser.add_argument("--overwrite", action="store_true", help="replace a run that is already there")


def _add_precision(parser: argparse.ArgumentParser) -> None:
    within = "measure each match-up to within this many points (default: %(default)s)"
    parser.add_argument("--precision", type=_number(float, 0.1, 50), default=3, metavar="POINTS", help=within)


_COMMANDS = {
    "demo": _add_demo,
    "check": _add_check,
    "train": _add_train,
    "match": _add_match,
    "rank": _add_rank,
    "balance": _add_balance,
    "probe": _add_probe,
    "tune": _add_tune,
    "export": _add_export,
    "advise": _add_advise,
    "odds": _add_odds,
    "resolve": _add_resolve,
    "campaign": _add_campaign,
    "table": _add_table,
    "replay": _add_replay,
    "import": _add_import,
}


def _parse(words: Sequence[str]) -> argparse.Namespace:
    if words and not words[0].startswith("-") and words[0] not in _COMMANDS:
        raise InputError(unknown("command", words[0], _COMMANDS))
    parser = _Parser(prog="warenv", description="AI commanders for tabletop mass battles.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, add_arguments in _COMMANDS.items():
        add_arguments(commands.add_parser(name, help=add_arguments.__doc__, description=add_arguments.__doc__))
    return parser.parse_args(words)


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        arguments = _parse(sys.argv[1:] if words is None else words)
        importlib.import_module(f"warenv.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"warenv: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("warenv: interrupted", file=sys.stderr)
        return 130
    except BrokenExecutor:
        print("warenv: a worker died, perhaps for lack of memory; 'warenv train --resume' goes on", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"warenv: {error}", file=sys.stderr)
        # If it is the output that failed, Python would fail on it again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0
