"""Measures of every kind."""

from .algebra import Vector, add, random_direction, random_frame, scale
from .draft import GROUND, Draft, Pair
from .fds import Value


def add_measures(draft: Draft) -> None:
    for _ in range(draft.random.randint(1, 6)):
        draft.random.choice((_add_translational, _add_translational, _add_rotational))(draft)


def add_accelerometers(draft: Draft) -> None:
    for _ in range(draft.random.randint(1, 2)):
        pair = Pair(draft.random.choice(draft.bodies), GROUND)
        points = (draft.point_on(pair.first), draft.point_on(GROUND))
        name = translational(draft, pair, "acc", draft.random.choice("XYZ"), points, offset=draft.chance(0.5))
        draft.measures.remove(name)  # no law may use an acceleration
    draft.model.features.add("accelerometer")


def add_euler_parameters(draft: Draft) -> None:
    for _ in range(draft.random.randint(1, 2)):
        keys: dict[str, Value] = {
            "BodyIDs": Pair(draft.random.choice(draft.bodies), GROUND).identifiers,
            "EulerParameterIndex": draft.random.randrange(4),
            "IsStateMeasure": draft.chance(0.5),
        }
        draft.add("Measure", "EP", "measure", keys)
    draft.model.features.add("Euler parameter")


def translational(
    draft: Draft, pair: Pair, mode: str, coordinate: str, points: tuple[Vector, Vector], *, offset: bool
) -> str:
    """Adds the measure and returns its name."""
    keys: dict[str, Value] = {
        "MeasureMode": mode,
        "MeasureCoordinate": coordinate,
        "MeasureLocation_Body1": points[0],
        "MeasureLocation_Body2": points[1],
    }
    return _add(draft, "Translational", pair, keys, offset=offset)


def angular(draft: Draft, pair: Pair, coordinate: str, vectors: tuple[Vector, Vector, Vector], *, offset: bool) -> str:
    """Adds the measure of the first vector in the plane of the other two, and returns its name."""
    keys: dict[str, Value] = {
        "MeasureCoordinate": coordinate,
        "MeasureVec": vectors[0],
        "MeasurePlaneVec1": vectors[1],
        "MeasurePlaneVec2": vectors[2],
    }
    return _add(draft, "Rotational", pair, keys, offset=offset)


def _add(draft: Draft, subtype: str, pair: Pair, keys: dict[str, Value], *, offset: bool) -> str:
    keys = {"BodyIDs": pair.identifiers, **keys, "UseInitialValueAsOffset": offset}
    name = draft.add("Measure", subtype, "measure", keys).name
    draft.measures.append(name)
    return name


def _add_translational(draft: Draft) -> None:
    pair = draft.pair()
    mode, coordinate = draft.random.choice(("disp", "vel")), draft.random.choice(("X", "Y", "Z", "XYZ"))
    points = (draft.point_on(pair.first), draft.point_on(pair.second))
    translational(draft, pair, mode, coordinate, points, offset=draft.chance(0.5))


def _add_rotational(draft: Draft) -> None:
    coordinate = draft.random.choice(("Angle", "AngleVel", "LocalAngleVel"))
    pair = draft.pair()
    if coordinate == "LocalAngleVel":
        keys: dict[str, Value] = {"MeasureCoordinate": coordinate, "Component": draft.random.randrange(3)}
        _add(draft, "Rotational", Pair(pair.first, GROUND), keys, offset=draft.chance(0.5))
        return
    x, y, _ = random_frame(draft.random)
    vector = draft.random.choice((x, y, scale(-1.0, y)))
    if draft.chance(0.4):  # FreeDyn takes vectors that are neither of unit length nor square to each other
        vector, x, y = (add(axis, scale(0.3, random_direction(draft.random))) for axis in (vector, x, y))
    angular(draft, pair, coordinate, (vector, x, y), offset=draft.chance(0.5))
