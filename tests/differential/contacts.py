"""A ball or a box that is thrown at a plate or another ball, and tied to the rest of the model by a spring."""

from . import bodies, loads, meshes
from .algebra import ZERO, Frame, Vector, add, dot, random_frame, random_vector, scale
from .draft import GROUND, Body, Draft, Pair
from .fds import Value

END_TIME = 0.1
# A contact lasts about 0.02 s. Those who model one choose steps that resolve it.
LARGEST_STEPS = (5e-5, 1e-4, 2e-4)


def add_contact(draft: Draft) -> None:
    choose = draft.random.choice
    round_target = draft.chance(0.25)
    target_mesh = meshes.ball(0.3, 6) if round_target else meshes.box((0.8, 0.8, 0.1), choose((1, 4)))
    target = bodies.add_body(draft, ZERO)
    bodies.hold(draft, Pair(target, GROUND), choose(("dx dy dz ax ay az", "dx dy dz ax ay", "dx dy")), target.axes)
    # FreeDyn misplaces a mesh, and takes a false velocity, unless the frames of the meshes are those of their bodies.
    own_frames = draft.chance(0.35)
    offset = random_vector(draft.random, 0.03) if own_frames else ZERO
    target_origin = add(target.centre, _turned(target.axes, offset))

    up = target.axes[2]
    velocity = add(scale(-draft.number(0.6, 1.5), up), random_vector(draft.random, 0.3))
    striker = bodies.add_body(draft, velocity)
    axes = random_frame(draft.random) if own_frames else striker.axes
    mesh = _striker_mesh(draft, round_target)
    lowest = min(dot(up, _turned(axes, add(vertex, offset))) for vertex in mesh.vertices)
    height = offset[2] + max(vertex[2] for vertex in target_mesh.vertices) + draft.number(0.001, 0.01) - lowest
    striker = _moved(draft, striker, add(target.centre, scale(height, up)))
    origin = add(striker.centre, ZERO if draft.chance(0.5) else _turned(axes, offset))

    sides = [(striker, mesh, origin, axes), (target, target_mesh, target_origin, target.axes)]
    base = 2
    if not own_frames and draft.chance(0.5):
        sides.reverse()
        base = 3
    keys: dict[str, Value] = {"BodyIDs": Pair(sides[0][0], sides[1][0]).identifiers}
    for number, (_, surface, position, orientation) in enumerate(sides, 1):
        name = f"{draft.model.name}_{number}.obj"
        draft.model.data_files[name] = surface.text()
        keys |= {
            f"Path2ContactSurface{number}": name,
            f"YoungsModulus{number}": 0.0 if number == 2 and draft.chance(0.2) else draft.number(5e4, 4e5),
            f"PoissonsRatio{number}": draft.number(0.0, 0.45),
            f"LayerThickness{number}": draft.number(0.01, 0.03),
            f"PositionContactGraphics{number}": position,
            f"OrientationContactGraphics{number}": orientation,
        }
    task = choose((-1, 1)) * (1 if round_target and draft.chance(0.5) else base)
    draft.add("Force", "RigidContact", "contact", {**keys, "Task": task, **_law(draft)})
    if draft.chance(0.5):
        loads.add_spring(draft, Pair(striker, choose(draft.bodies)))
    draft.blocks("Simulation")[0].keys |= {"SimulationTimeEnd": END_TIME, "OutputTimeStepSize": 0.005}
    draft.blocks("Solver")[0].keys["SolverMaxTimeStep"] = f"{choose(LARGEST_STEPS):e}"
    draft.model.features.add("mesh contact")


def _turned(axes: Frame, local: Vector) -> Vector:
    return tuple(dot(row, local) for row in zip(*axes, strict=True))


def _moved(draft: Draft, body: Body, centre: Vector) -> Body:
    """The body that was added last, with another centre."""
    keys = draft.blocks("Body")[-1].keys
    keys |= {key: centre for key in ("LocationCenterMass", "Geometry Position") if key in keys}
    return Body(body.identifier, centre, body.axes)


def _striker_mesh(draft: Draft, round_target: bool) -> meshes.Mesh:
    if round_target or draft.chance(0.5):
        return meshes.ball(draft.number(0.15, 0.25), draft.random.choice((6, 10)))
    return meshes.box(tuple(draft.number(0.08, 0.15) for _ in range(3)), draft.random.choice((6, 10)))


def _law(draft: Draft) -> dict[str, Value]:
    return {
        "IsNumericJacobiRequired": True,
        "MaxPenetration": 0.1,
        "DampingCompression": draft.number(0.0, 1e4),
        "DampingExpansion": draft.number(0.0, 1e4),
        "ModeOfDampingTransition": 1 if draft.chance(0.8) else 0,
        "DepthOfDampingTransition": draft.random.choice((0.0, 0.002, 0.005)),
        "SlidingFrictionCoeff": draft.number(0.05, 0.6) if draft.chance(0.8) else 0.0,
        "FrictionRegularizationVelocity": draft.random.choice((0.01, 0.05, 0.1)),
    }
