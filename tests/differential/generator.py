"""A valid model from a seed, and its twin with one mass or load changed."""

from collections.abc import Callable
from copy import deepcopy
from random import Random

from . import bodies, contacts, data_objects, flexible, gears, habits, loads, measures, motions, settings, slips
from .draft import Draft
from .fds import Model

Stage = Callable[[Draft], None]

# A stage draws from the same random numbers as those before it, so one added at the end leaves the rest of each seed's
# model as it is.
STAGES: tuple[Stage, ...] = (
    settings.add_settings,
    bodies.add_bodies,
    data_objects.add_parameters,
    data_objects.add_splines,
    bodies.add_tree_joints,
    motions.add_motions,
    bodies.add_loop_joints,
    measures.add_measures,
    loads.add_gravity,
    loads.add_loads,
)
REWORKINGS: tuple[Stage, ...] = (
    slips.make_a_slip,
    habits.hang_on_two_ball_joints,
    habits.insert_connector,
    habits.leave_out_keys,
    habits.overdo_damping,
    habits.use_millimetres,
)
# With --blocks one of these, and each of the others by chance, takes the place of the reworkings. A further block type
# is a module with a function that takes the draft and names itself in the model's features, and a line here.
BLOCKS: tuple[Stage, ...] = (
    measures.add_accelerometers,
    measures.add_euler_parameters,
    gears.add_gears,
    contacts.add_contact,
    flexible.add_flexible_body,
)
CHANCE_OF_FURTHER_BLOCK = 0.25
CHANGE = 1.01
CHANGEABLE_KEYS = ("Mass", "ForceExpression", "TorqueExpression")


def generate(seed: int, *, blocks: bool = False) -> Model:
    draft = Draft(f"seed_{seed:05d}", seed)
    for stage in STAGES:
        stage(draft)
    for stage in _choose_blocks(draft) if blocks else REWORKINGS:
        stage(draft)
    return draft.model


def _choose_blocks(draft: Draft) -> list[Stage]:
    certain = draft.random.choice(BLOCKS)
    return [stage for stage in BLOCKS if stage is certain or draft.chance(CHANCE_OF_FURTHER_BLOCK)]


def change_one_value(model: Model) -> tuple[Model, str]:
    """A copy with one mass or load 1 % larger, and which that is."""
    changed = deepcopy(model)
    places = [(block, key) for block in changed.blocks for key in CHANGEABLE_KEYS if block.keys.get(key)]
    block, key = Random(model.name).choice(places)
    value = block.keys[key]
    block.keys[key] = CHANGE * value if isinstance(value, float) else f"{CHANGE}*({value})"
    return changed, f"{key} of {block.name}"
