"""The text of an .fds file, in the dialects of FreeDyn's older and newer GUI."""

from dataclasses import dataclass, field

from .algebra import Frame, Vector

Value = str | bool | int | float | Vector | Frame

# The GUI's order. FreeDyn ignores the elements that follow the Simulation block.
BLOCK_ORDER = ("Header", "Body", "Constraint", "Force", "DataObject", "Measure", "Simulation", "Solver", "Globals")
# The keys of ID and name in the older dialect, which names neither constraints nor forces.
OLDER_IDENTITY = {
    "Body": ("BodyID", "BodyName"),
    "Constraint": ("ConstraintID",),
    "Force": ("ForceID",),
    "DataObject": ("VisualizationID", "Label"),
    "Measure": ("MeasureID", "MeasureName"),
}


@dataclass
class Block:
    kind: str
    subtype: str
    keys: dict[str, Value]
    identifier: str = ""
    name: str = ""
    stray_line: str = ""  # stands before it
    appended: bool = False  # it stands at the end of the file


@dataclass
class Model:
    name: str
    newer_dialect: bool
    line_end: str = "\r\n"
    blocks: list[Block] = field(default_factory=list)
    data_files: dict[str, str] = field(default_factory=dict)
    features: set[str] = field(default_factory=set)  # the report counts the models that have each
    metre: float = 1.0  # in the model's unit of length

    def files(self) -> dict[str, bytes]:
        """The model and its data files, by file name."""
        lines = []
        for block in sorted(self.blocks, key=lambda block: (block.appended, BLOCK_ORDER.index(block.kind))):
            lines += self._block_lines(block)
        texts = {f"{self.name}.fds": "\n".join(lines) + "\n", **self.data_files}
        return {name: text.replace("\n", self.line_end).encode() for name, text in texts.items()}

    def _block_lines(self, block: Block) -> list[str]:
        identity_keys = ("ID", "Name") if self.newer_dialect else OLDER_IDENTITY.get(block.kind, ())
        identity = {} if block.kind == "Header" else dict(zip(identity_keys, (block.identifier, block.name)))
        keys = [f"\t{key} = {self._spell(value)}" for key, value in {**identity, **block.keys}.items()]
        return [*block.stray_line.splitlines(), f"{block.kind} {block.subtype}", *keys, f"End{block.kind}", "%"]

    def _spell(self, value: Value, decimals: int = 6) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return f"{value:.{decimals}f}"
        if isinstance(value, tuple):
            if isinstance(value[0], tuple) and not self.newer_dialect:
                decimals = 8
            return ",".join(self._spell(part, decimals) for part in value)
        return str(value)
