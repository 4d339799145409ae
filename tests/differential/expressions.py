"""Nested expressions of size about 1 that are finite for every argument, so that FreeDyn's trial on loading passes."""

from .draft import Draft

TIME = "SIMTIME[]"

# Each place is filled with a subexpression, which is always a primary: a number, a call or a group.
SMOOTH_FORMS = (
    "({} + {})",
    "({} - {})",
    "({}*{})",
    "(-{})",
    "({}/(1.5 + {}^2))",
    "(0.5 - {}*0.3 + {}/2)",
    "(-tanh({})^2)",
    "(2^-cos({}))",
    "(0.5sin({}))",
    "sin(2*{})",
    "COS({})",
    "tan(0.5*sin({}))",
    "tanh({})",
    "sinh(sin({}))",
    "atan({})",
    "asin(0.7*sin({}))",
    "acos(0.7*cos({}))",
    "erf({})",
    "exp(-{}^2)",
    "log(1.2 + {}^2)",
    "log10(2 + sin({}))",
    "sqrt(1 + {}^2)",
    "pow(1.5 + sin({}), 0.7)",
    "hypot({}, 0.5)",
    "atan2({}, 2 + cos({}))",
    "avg({}, {}, pi/4)",
    "deg2rad(40*{})",
)
KINKED_FORMS = (
    "abs({})",
    "min({}, {})",
    "max({}, {})",
    "clamp(-0.4, {}, 0.6)",
    "if(SIMTIME[] < 0.1137, {}, {})",
    "(SIMTIME[] > 0.0713 and SIMTIME[] <= 0.1571 ? {} : 0.2)",
)


def load_law(draft: Draft, size: float) -> str:
    """A function of time and the measures; tanh keeps a law that feeds on its own measure from running away."""
    law = _nested(draft, draft.random.randint(0, 3))
    if "MEAVAL" in law:
        law = f"tanh(0.5*{law})"
    return f"{draft.number(-size, size)}*{law}"


def motion_law(draft: Draft, *, from_rest: bool) -> str:
    """A small, smooth function of time that starts at 0."""
    size, rate = draft.number(0.02, 0.12), draft.number(2.0, 8.0)
    mode = draft.random.choice(("polynomial", "cosine"))
    laws = [
        f"{size}*(1 - cos({rate}*{TIME}))",
        f"-{size}*{rate}*{TIME}^2",
        f"STEP[{TIME}, 0.0213, 0, {draft.number(0.25, 0.5)}, {size}, {mode}]",
    ]
    if draft.parameters:
        laws.append(f"{size}*PARVAL[{draft.random.choice(draft.parameters)}]*sin({rate}*{TIME})^2")
    if draft.splines:
        laws.append(f"{TIME}^2*SPL[{TIME}, {draft.random.choice(draft.splines)}]")
    if not from_rest:
        laws += [f"{size}*sin({rate}*{TIME})", f"{size}*{rate}*{TIME}"]
    return draft.random.choice(laws)


def _nested(draft: Draft, depth: int) -> str:
    if depth == 0:
        return _leaf(draft)
    form = draft.random.choice(KINKED_FORMS if draft.chance(0.15) else SMOOTH_FORMS)
    return form.format(*(_nested(draft, draft.random.randrange(depth)) for _ in range(form.count("{}"))))


def _leaf(draft: Draft) -> str:
    leaves = [str(draft.number(0.1, 1.5)), f"sin({draft.number(2.0, 20.0)}*{TIME})", _step(draft)]
    leaves += [f"MEAVAL[{draft.random.choice(draft.measures)}]" for _ in range(2)]
    if draft.parameters:
        leaves.append(f"PARVAL[{draft.random.choice(draft.parameters)}]")
    if draft.splines:
        function = draft.random.choice(("SPL", "AKISPL", "ZCCSPL"))
        leaves += 2 * [f"{function}[{_argument(draft)}, {draft.random.choice(draft.splines)}]"]
    return draft.random.choice(leaves)


def _argument(draft: Draft) -> str:
    """FreeDyn misreads commas and parameters in the argument of a spline or a STEP."""
    measure = f"MEAVAL[{draft.random.choice(draft.measures)}]"
    return draft.random.choice((TIME, f"3*{TIME} - 0.4", f"sin({measure})", f"0.2*{measure} + {TIME}"))


def _step(draft: Draft) -> str:
    mode = draft.random.choice(("polynomial", "polynomial", "cosine", "cosine", "hard"))
    # A jump in a measure could make the load chatter, at ever shorter steps.
    argument = TIME if mode == "hard" else _argument(draft)
    start = draft.number(0.01, 0.15)
    end = round(start + draft.number(0.1, 0.5), 4)
    return f"STEP[{argument}, {start}, {draft.number(-1.0, 1.0)}, {end}, {draft.number(-1.0, 1.0)}, {mode}]"
