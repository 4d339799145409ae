"""A flexible body of random mass points, which hangs on a rigid body or a hinge and carries another."""

from . import bodies, loads
from .algebra import IDENTITY, ZERO, Vector, add, cross, random_frame, random_vector, scale, subtract
from .draft import GROUND, Body, Draft, Pair
from .fds import Value
from .modal_data import ModalBody, Node, orthonormalised

MODE_COUNTS = (1, 2, 5, 6, 7, 8)  # FreeDyn is faulty with 3 or 4
POINT_COUNT = 12


def add_flexible_body(draft: Draft) -> None:
    data = _draw_modal_data(draft)
    body = _add_body(draft, data)
    root, tip = (_place(body, node.position) for node in data.nodes)
    _fix(draft, draft.random.choice(draft.bodies) if draft.chance(0.6) else _add_hub(draft, root), body, data.nodes[0])
    if draft.chance(0.8):
        carried = bodies.add_body(draft)
        _fix(draft, carried, body, data.nodes[1])
        loads.add_spring(draft, Pair(carried, draft.random.choice([GROUND, *draft.bodies])))
    if draft.chance(0.6):
        _add_measure(draft, body, data, tip)
    draft.model.features.add("flexible body")


def _draw_modal_data(draft: Draft) -> ModalBody:
    masses = [draft.number(0.1, 0.6) for _ in range(POINT_COUNT)]
    points = [random_vector(draft.random, 0.5) for _ in masses]
    centre = ZERO
    for mass, point in zip(masses, points, strict=True):
        centre = add(centre, scale(mass / sum(masses), point))
    points = [subtract(point, centre) for point in points]
    rigid = [[axis for _ in points] for axis in IDENTITY] + [[cross(axis, s) for s in points] for axis in IDENTITY]
    count = draft.random.choice(MODE_COUNTS)
    drawn = [[random_vector(draft.random, 1.0) for _ in points] for _ in range(count)]
    modes = orthonormalised(masses, rigid + drawn)[len(rigid) :]
    lowest = draft.random.choice((60.0, 150.0, 600.0))
    frequencies = sorted(lowest * draft.number(1.0, 6.0) for _ in modes)
    nodes = [
        Node(101 + i, points[i], [mode[i] for mode in modes], [random_vector(draft.random, 0.4) for _ in modes])
        for i in range(2)
    ]
    return ModalBody(masses, points, modes, frequencies, nodes)


def _add_body(draft: Draft, data: ModalBody) -> Body:
    centre, axes = random_vector(draft.random, 0.8), random_frame(draft.random)
    name = f"{draft.model.name}.mtx"
    draft.model.data_files[name] = data.text()
    keys: dict[str, Value] = {
        "Path2MtxFile": name,
        "Is_Itf_active": draft.chance(0.5),
        "Is_QuadraticTermOF_Itt_active": draft.chance(0.5),
        "LocationCenterMass": centre,
        "OrientationPAI": axes,
        "InitialVelocityVector": random_vector(draft.random, 0.7) if draft.starts_moving else ZERO,
        "InitialOmegaVector": random_vector(draft.random, 2.0) if draft.starts_moving else ZERO,
        "GlobalDampingFactor": draft.random.choice(("0.05", "0.02", "0.01,0.1", "0.2,0.05,0.02")),
    }
    return Body(draft.add("Body", "MBS_FlexBody_Full", "flex", keys).identifier, centre, axes)


def _place(body: Body, local: Vector) -> Vector:
    point = body.centre
    for length, axis in zip(local, body.axes, strict=True):
        point = add(point, scale(length, axis))
    return point


def _add_hub(draft: Draft, point: Vector) -> Body:
    """A body without mass on a hinge, as users reach a node."""
    keys: dict[str, Value] = {"Mass": 0.0, "Inertia": ZERO, "LocationCenterMass": point, "OrientationPAI": IDENTITY}
    keys |= {"InitialVelocityVector": ZERO, "InitialOmegaVector": ZERO}
    hub = Body(draft.add("Body", "Rigid_EulerParameter_PAI", "hub", keys).identifier, point, IDENTITY)
    axes = random_frame(draft.random)
    bodies.hold(draft, Pair(hub, GROUND), "dx dy dz ax ay", axes)
    return hub


def _fix(draft: Draft, rigid: Body, flexible: Body, node: Node) -> None:
    keys: dict[str, Value] = {"BodyIDs": Pair(rigid, flexible).identifiers, "InterfaceNode": node.label}
    draft.add("Constraint", "FixRiBoFleBo", "weld", {**keys, "Location": _place(flexible, node.position)})


def _add_measure(draft: Draft, body: Body, data: ModalBody, point: Vector) -> None:
    modes = zip(data.frequencies, data.nodes[1].translations, strict=True)
    shapes = [scale(1 / omega, shape) for omega, shape in modes]
    rows = [" ".join(f"{shape[i]:.12e}" for shape in shapes) for i in range(3)]
    name = f"{draft.model.name}_shapes.txt"
    draft.model.data_files[name] = "\n".join([f"3 {len(shapes)}", *rows, ""])
    keys: dict[str, Value] = {
        "BodyIDs": Pair(body, GROUND).identifiers,
        "MeasureMode": "disp",
        "MeasureCoordinate": draft.random.choice("XYZ"),
        "MeasureLocation_Body1": point,
        "MeasureLocation_Body2": draft.point_on(GROUND),
        "UseInitialValueAsOffset": draft.chance(0.5),
        "ModeShapeFile": name,
    }
    draft.add("Measure", "FlexTranslational", "deflection", keys)
