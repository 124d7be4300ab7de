from warenv.agents import load_general
from warenv.evaluation.match import Match
from warenv.evaluation.recording import record_battle
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system
from warenv.game.variants import Variants


def test_a_replay_is_the_battle_that_the_match_played():
    system, general = Variants.of(load_system("skirmish")).with_factions("elf", "orc", True), load_general("veteran")
    (outcomes,) = play_matches([Match(system, general, general, 4, 3)])
    for number, (score, rounds) in enumerate(zip(outcomes.red_scores, outcomes.rounds, strict=True)):
        replay = record_battle(Match(system, general, general, 1, 3, number))
        assert replay.frames[-1].title == f"Round {rounds}: {'red' if score else 'blue'} wins"
        assert sum("destroyed" in line or "fled" in line for frame in replay.frames for line in frame.log) >= 5
