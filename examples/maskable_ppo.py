"""Train stock MaskablePPO on the grid, and score it before and after on battles that training never sees."""

import argparse
import time
from functools import partial

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.vec_env import SubprocVecEnv, VecMonitor

import warenv
from warenv.evaluation.intervals import estimate
from warenv.training.extractor import CentredCNN

DISCOUNT = 0.99
ROLLOUT = 2048


def score(model, args):
    """Wins plus half the draws. Only each row's first battle counts, or short battles would count more often."""
    env = warenv.sb3_env(args.scenario, args.battles, args.opponent, side="both", family="test", seed=args.seed)
    observation, results, playing = env.reset(), np.zeros(args.battles), np.ones(args.battles, bool)
    while playing.any():
        actions = np.zeros(args.battles, np.int64)  # passing is always legal
        seen = {key: array[playing] for key, array in observation.items()}
        actions[playing], _ = model.predict(seen, action_masks=env.action_masks()[playing])
        observation, rewards, ended, _ = env.step(actions)
        results[playing] += rewards[playing]
        playing &= ~ended
    wins, draws, losses = ((results == result).sum() for result in (1, 0, -1))
    return f"{estimate((results + 1) / 2)}: {wins} won, {draws} drawn, {losses} lost"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="skirmish")
    parser.add_argument("--opponent", default="random")
    parser.add_argument("--steps", type=int, default=300_000)
    parser.add_argument("--envs", type=int, default=32, help="battles played at once")
    parser.add_argument("--subprocesses", action="store_true", help="give each of them a process, by SubprocVecEnv")
    parser.add_argument("--battles", type=int, default=400, help="battles for each score")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)

    settings = {"opponent": args.opponent, "side": "both", "shaping": 1.0, "discount": DISCOUNT}
    if args.subprocesses:
        env = SubprocVecEnv([partial(warenv.gym_env, args.scenario, **settings)] * args.envs)
    else:
        env = warenv.sb3_env(args.scenario, args.envs, **settings)
    env = VecMonitor(env)
    acting = env.get_attr("plane_names")[0].index("acting")
    model = MaskablePPO(
        "MultiInputPolicy",
        env,
        learning_rate=1e-3,
        n_steps=ROLLOUT // args.envs,
        batch_size=256,
        n_epochs=2,
        gamma=DISCOUNT,
        gae_lambda=0.9,
        policy_kwargs={
            "features_extractor_class": CentredCNN,
            "features_extractor_kwargs": {"centre_plane": acting},
            "net_arch": [],
        },
        seed=args.seed,
    )
    print(f"Score against {args.opponent} in {args.battles} test battles of seed {args.seed}, with its 95% interval")
    print("untrained:", score(model, args))

    trial = VecMonitor(warenv.sb3_env(args.scenario, 10, args.opponent, side="both", family="test", seed=args.seed + 1))
    every = max(args.steps // args.envs // 2, 1)
    progress = MaskableEvalCallback(trial, n_eval_episodes=10, eval_freq=every, deterministic=False)
    start = time.perf_counter()
    model.learn(args.steps, callback=progress)
    minutes = (time.perf_counter() - start) / 60
    print(f"after {model.num_timesteps:,} steps in {minutes:.1f} minutes:", score(model, args))
    env.close()


if __name__ == "__main__":
    main()
