"""Prescribed motions, each on a measure of its own that starts at 0."""

from . import measures
from .algebra import IDENTITY, random_frame, subtract, unit
from .draft import Draft, Pair
from .expressions import motion_law
from .fds import Value


def add_motions(draft: Draft) -> None:
    between_bodies = False
    for _ in range(draft.random.choice((0, 0, 0, 1, 1, 2))):
        pair = draft.pair()
        kinds = (_component, _angle) if pair.grounded else (_component, _angle, _distance)
        measure = draft.random.choice(kinds)(draft, pair)
        if measure is None:
            continue
        between_bodies |= not pair.grounded
        blended = draft.chance(0.5)
        keys: dict[str, Value] = {
            "BodyIDs": pair.identifiers,
            "Measure": measure,
            "MotionExpression": motion_law(draft, from_rest=not (blended or draft.starts_moving)),
            "ActivationPeriod": draft.number(0.1, 0.25) if blended else 0.0,
            "PointOfApplication_Body1": draft.point_on(pair.first),
            "PointOfApplication_Body2": draft.point_on(pair.second),
        }
        draft.add("Constraint", "TimeMotion", "motion", keys)
    if between_bodies and draft.starts_moving:
        draft.model.features.add("motion between moving bodies")


# Each of these returns the name of the measure to drive, or None if the joints leave no such freedom.


def _component(draft: Draft, pair: Pair) -> str | None:
    index, point = draft.random.randrange(3), draft.point_on(pair.first)
    # Between bodies the component lies along an axis of body 1, and starts at 0 only where the points coincide.
    axes, other_point = (IDENTITY, draft.point_on(pair.second)) if pair.grounded else (pair.first.axes, point)
    if not draft.lock(pair, force=axes[index], point=point):
        return None
    return measures.translational(draft, pair, "disp", "XYZ"[index], (point, other_point), offset=True)


def _distance(draft: Draft, pair: Pair) -> str | None:
    points = (draft.point_on(pair.first), draft.point_on(pair.second))
    if not draft.lock(pair, force=unit(subtract(*points)), point=points[0]):
        return None
    return measures.translational(draft, pair, "disp", "XYZ", points, offset=True)


def _angle(draft: Draft, pair: Pair) -> str | None:
    x, y, z = random_frame(draft.random)
    if not draft.lock(pair, torque=z):
        return None
    if not pair.grounded:
        draft.model.features.add("driven angle between bodies")
    return measures.angular(draft, pair, "Angle", (draft.random.choice((x, y)), x, y), offset=True)
