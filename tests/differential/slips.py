"""Slips of hand editing, after which FreeDyn reports success on another model than the file shows."""

from .draft import Draft


def make_a_slip(draft: Draft) -> None:
    slips = (_shorten_direction, _swallow_force, _append_force, _misspell_flag, _repeat_mass, _use_tabs, _shift_step)
    if draft.chance(0.15) and draft.random.choice(slips)(draft):
        draft.model.features.add("misread")


# Each of these says whether the model had a place for it.


def _shorten_direction(draft: Draft) -> bool:
    places = [(block, key) for block in draft.model.blocks for key in ("ForceDirection", "Axis") if key in block.keys]
    if places:
        block, key = draft.random.choice(places)
        block.keys[key] = (0.707, 0.707, 0.0)
    return bool(places)


def _swallow_force(draft: Draft) -> bool:
    draft.random.choice(draft.blocks("Force")).stray_line = "# checked against the test rig"
    return True


def _append_force(draft: Draft) -> bool:
    draft.random.choice(draft.blocks("Force")).appended = True
    return True


def _misspell_flag(draft: Draft) -> bool:
    joints = draft.blocks("Constraint", "Generic")
    places = [(joint, key) for joint in joints for key, value in joint.keys.items() if value is True]
    if places:
        joint, key = draft.random.choice(places)
        joint.keys[key.lower()] = joint.keys.pop(key)
    return bool(places)


def _repeat_mass(draft: Draft) -> bool:
    draft.random.choice(draft.blocks("Body")).keys["Mass "] = draft.number(0.5, 5.0)
    return True


def _use_tabs(draft: Draft) -> bool:
    for name, text in draft.model.data_files.items():
        draft.model.data_files[name] = text.replace("  ", "\t")
    return bool(draft.model.data_files)


def _shift_step(draft: Draft) -> bool:
    for block in draft.blocks("Force"):
        for key, value in block.keys.items():
            if draft.parameters and "STEP[SIMTIME[]," in str(value):
                shifted = f"STEP[SIMTIME[] - 0.01*PARVAL[{draft.parameters[0]}],"
                block.keys[key] = str(value).replace("STEP[SIMTIME[],", shifted)
                return True
    return False
