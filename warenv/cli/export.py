"""`warenv export`."""

from argparse import Namespace

from warenv.agents import load_general
from warenv.agents.exported import export_general
from warenv.agents.network import Network
from warenv.cli.inputs import check_free, files_named, general_in_character
from warenv.cli.terminal import show
from warenv.core.errors import InputError
from warenv.game.registry import system_class


def run(arguments: Namespace) -> None:
    general = general_in_character(load_general(arguments.general), arguments)
    if not isinstance(general, Network):
        raise InputError(f"{general.name} is not a network, and only networks can be exported; try veteran")
    system = system_class(arguments.system or general.about["system"])
    check_free(arguments.out, arguments.overwrite, files_named(arguments.general))
    about = export_general(general.for_system(system), system, arguments.out)
    size = arguments.out.stat().st_size
    figures = {"out": str(arguments.out), "general": general.name, "bytes": size, **about}
    show(arguments.json, figures, f"Wrote {general.name} to {arguments.out} ({size / 1000:.0f} KB).")
