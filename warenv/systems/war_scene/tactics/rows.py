"""The features of an order and of a position. They say nothing of unit names, map size or army size.

Damage is counted in typical attacks of this battle, so that the features keep their meaning when all numbers grow.
"""

from warenv.engine.records import Record, record, viewer


@record
class Footing(Record):
    """What it means for a unit to stand on a square."""

    threat: float  # damage that enemies could aim at it before its next turn
    melee_threat: float
    exposure: float  # the part of the threat that has no other target
    nearest: float  # walking distance to an enemy, in fives of squares
    gap: float  # turns of walking until it can attack at full effect
    stray: float  # distance from the middle of its side, in fives of squares
    friends_beside: float
    enemies_beside: float
    cover: float
    hazard: float
    objective_gap: float  # turns of walking to an objective that no friend holds

    # Only networks read the rest.
    risk: float  # what enemies would gain by attacking it in place of their best other target
    later_threat: float  # close-combat damage from those within two moves
    hero_threat: float  # damage from commanders inside enemy units
    dread: float  # the enemy's close-combat damage, fading with the turns that it needs to arrive
    peril: float  # its power, by how near all threats together come to breaking it
    prospect: float  # the worth of its best attack next turn, if nobody moves
    quarry: float  # the worth of its best attack on anyone, fading with the turns that it needs to arrive
    escort: float  # the worth of its commander's best attack
    pins: float  # the damage of the shooters beside it
    cornered: float  # nearness to the edges of the map


@record
class OrderFeatures(Footing):
    """One order. The inherited fields hold the change of footing that it brings, if it moves the unit."""

    is_pass: float
    is_move: float
    is_dash: float
    is_attack: float
    is_select: float
    is_transfer: float
    is_duel: float
    is_feature: float
    is_special: float
    is_trap: float

    # These describe an attack; for a move, the best attack that it leaves the unit.
    chance: float
    damage: float
    disarm: float  # damage, weighted by how much enemy power each point of it removes
    kill: float
    target_power: float
    target_hp: float
    target_shoots: float
    target_leads: float
    target_support: float  # the damage that friends who are still to act could add
    target_danger: float  # the damage that it could do them on its next turn

    benefit: float  # a rough worth of whatever it does besides damage
    backfire: float  # damage to its own side
    cost: float  # in turns of movement, or in preparation time
    moves_after: float
    lane: float  # of a site: how far it is off the line between the armies
    breaks_deadlock: float  # when waiting has gone on too long: 1 for the order that the best script gives


@record
class Forces(Record):
    """One side, pooled. Shares are of both sides together."""

    strength: float
    unit_share: float
    hp_share: float
    power_share: float
    shot_share: float  # of the power that shoots
    shooting: float  # the part of its own power that shoots
    mean_speed: float
    mean_range: float
    commander_health: float
    helpless: float


@record
class Front(Record):
    """What one side's troops near the acting unit can do to the other's. Each counts by its power."""

    now: float  # the worth of the attacks still to be made this turn
    blows: float  # the worth of the attacks that close-combat units could make next turn
    shots: float
    later: float  # the worth of the attacks within two moves
    fighters_gap: float
    shooters_gap: float
    shooters_room: float  # their distance from the nearest enemy
    best_kill: float  # the most power that it could break next turn by all attacking one unit
    targets: float  # the power that it could break, summed over the enemy's units
    stamina: float  # the attacks that it can absorb


@record
class Summary(Footing):
    """The position, for the agent to act. The inherited fields are the acting unit's footing."""

    power: float
    health: float
    hp: float
    speed: float
    reach: float
    shoots: float
    fights: float
    flying: float
    is_commander: float
    is_host: float
    moves_left: float
    action_left: float
    feature_left: float
    best_attack: float

    can_stun: float
    can_rage: float
    can_heal: float
    can_rally: float
    can_teleport: float
    can_bless: float
    can_hide: float
    can_bond: float
    can_focus: float
    can_strike: float
    can_roar: float

    in_turn: float
    in_duel: float
    in_preparation: float
    still_to_act: float
    time_left: float
    idle: float  # rounds since an attack last hurt anyone, in tens
    wins_on_time: float
    may_wait: float  # time is on its side, and no enemy is in reach
    prep_left: float
    own: Forces
    enemy: Forces
    own_front: Front
    enemy_front: Front
    edge: float  # power times stamina, beside the enemy's


order_at = viewer(OrderFeatures)
summary_at = viewer(Summary)
footing_at = viewer(Footing)
