"""Run an example, and fail unless it changed its weights and finished a battle in which a battalion fell early.

    python examples/watch.py torchrl_ppo --steps 2048

Trainers are most likely to trip over such battles. The hooks are set on import, so worker processes have them too.
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

from warenv.game.battles import Battles
from warenv.game.status import FAMILIES, status_at
from warenv.game.system import System

_apply, _start = System.apply, Battles.start
with_fallen = set()
"""The battles under way that have lost a battalion."""


def note(event):
    with Path(os.environ["WATCH_LOG"]).open("a") as log:
        print(event, file=log)


def name(memory, row):
    status = status_at(memory, row)
    return memory.ctypes.data, status.seed, status.number


def apply(system, memory, rows, *args, **kwargs):
    _apply(system, memory, rows, *args, **kwargs)
    for row in rows[(system.shares(memory, rows) == 0).any(1)]:
        if not status_at(memory, row).result:
            with_fallen.add(name(memory, row))


def start(battles, rows, *args):
    for row in rows[battles.result[rows] != 0]:
        if FAMILIES[status_at(battles.memory, row).family] == "train":
            note("fall" if name(battles.memory, row) in with_fallen else "battle")
    _start(battles, rows, *args)


def weights(optimiser):
    return torch.cat([tensor.detach().flatten() for group in optimiser.param_groups for tensor in group["params"]])


def before_update(optimiser, *_):
    optimiser.watched = weights(optimiser)


def after_update(optimiser, *_):
    now = weights(optimiser)
    if not now.isfinite().all():
        sys.exit("the weights are no longer finite")
    if not now.equal(optimiser.watched):
        note("update")


System.apply, Battles.start = apply, start

if __name__ == "__main__":
    register_optimizer_step_pre_hook(before_update)
    register_optimizer_step_post_hook(after_update)
    del sys.argv[0]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "events")
        log.touch()
        os.environ["WATCH_LOG"] = str(log)
        importlib.import_module(sys.argv[0]).main()
        others, falls, updates = map(log.read_text().split().count, ("battle", "fall", "update"))
    print(f"{sys.argv[0]}: {updates} updates, {others + falls} whole battles, {falls} with a battalion fallen early")
    sys.exit(0 if falls and updates else "expected an update, and a battalion that fell early")
