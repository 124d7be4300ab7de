"""The features of an order and of a position."""

from warenv.engine.records import Record, record, viewer


@record
class OrderFeatures(Record):
    """One order. Gains and losses are in army points, by the fights at the end of this bound."""

    is_pass: float
    is_pick: float
    is_move: float
    is_turn: float
    is_group: float
    is_spell: float
    is_artefact: float
    is_valiant: float
    pips: float
    gain: float
    loss: float
    prospect: float  # of the best charge that it could still make
    brings: float  # the points that arrive

    # These describe the order of one element.
    closer: float  # squares gained on the nearest enemy, in threes
    to_prey: float  # squares gained on an enemy that it would beat
    impatience: float  # `closer`, once there has been no fight for a long time
    danger: float  # change in the worst that an enemy within a move would do to it
    general_danger: float
    beside: float  # change in the friends at its sides
    fronts_enemy: float
    bad_going: float  # change in being where it fights badly; or well, if negative
    from_general: float
    raid: float  # change in its threat to the enemy's stronghold
    guard: float  # change in its nearness to those that threaten its own stronghold
    hunt: float  # change in the best fight that it could reach, the sooner the better
    threats: float  # change in the free enemies that are within a move
    outreach: float  # change in the enemies that it could reach, and that could not reach it
    support: float  # change in the friends within two squares
    general_loss: float  # `loss`, if it is a general
    picked_worth: float
    picked_speed: float

    # These describe its group, if that advances.
    group_closer: float  # summed, in twelves of squares
    group_impatience: float
    group_gain: float
    group_loss: float
    group_in_reach: float  # the share that would stop within an enemy's move without fighting

    # These describe a Valiant Action.
    chance: float
    peril: float  # the chance that the champion is taken out
    boldness: float


@record
class Forces(Record):
    strength: float
    spare: float  # the share of its army that it can lose before it breaks
    on_field: float
    engaged: float
    general_lost: float
    general_engaged: float
    hold_threat: float
    melee_gain: float


@record
class Summary(Record):
    in_command: float
    in_element: float
    in_valiant: float
    has_moved: float
    pips: float
    time_left: float
    idle: float
    lead: float  # in points lost
    gap: float
    worth: float
    speed: float
    is_general: float
    own: Forces
    enemy: Forces


order_at = viewer(OrderFeatures)
