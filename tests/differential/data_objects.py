"""Parameters, and splines with their data inline or in a file."""

from itertools import accumulate

from .draft import Draft
from .fds import Value


def add_parameters(draft: Draft) -> None:
    for _ in range(draft.random.randint(0, 3)):
        block = draft.add("DataObject", "Parameter", "parameter", {"InitialValue": draft.number(-2.0, 2.0)})
        draft.parameters.append(block.name)


def add_splines(draft: Draft) -> None:
    for _ in range(draft.random.randint(0, 3)):
        gaps = [draft.number(0.25, 0.7) for _ in range(draft.random.randint(2, 9))]
        x = tuple(accumulate(gaps, initial=-0.45 * sum(gaps)))
        y = tuple(draft.number(-1.0, 1.0) for _ in x)
        keys: dict[str, Value] = {"InterpolationType": draft.random.choice(("akima", "zccspl", "AKIMA"))}
        keys |= _data_file(draft, x, y) if draft.chance(0.5) else {"NumDataPts": len(x), "XData": x, "YData": y}
        draft.splines.append(draft.add("DataObject", "Spline_1D", "spline", keys).name)


def _data_file(draft: Draft, x: tuple[float, ...], y: tuple[float, ...]) -> dict[str, Value]:
    name = f"{draft.model.name}_table_{len(draft.model.data_files) + 1}.txt"
    header = ["measured curve", "three columns"][: draft.random.randint(0, 2)]
    columns = [x, y, tuple(map(float, range(len(x))))]
    order = draft.random.sample(range(3), 3)
    rows = ["  ".join(f"{value:.4f}" for value in row) for row in zip(*(columns[i] for i in order), strict=True)]
    draft.model.data_files[name] = "\n".join(header + rows) + "\n"
    return {
        "PathToSplineData": draft.random.choice(("", ".\\")) + name,
        "NumberOfHeaderLines": len(header),
        "ColumnXData": order.index(0),
        "ColumnYData": order.index(1),
    }
