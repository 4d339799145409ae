"""The blocks that hold no physics: header, simulation and solver."""

from .draft import Draft
from .fds import Block, Value

RESULT_FILES = ("State", "Velocity", "Acceleration", "Measure", "Force", "ConstraintForce", "ExtConstraintLagrange")


def add_settings(draft: Draft) -> None:
    choose = draft.random.choice
    simulation: dict[str, Value] = {
        "SimulationTimeEnd": draft.end_time,
        "OutputTimeBegin": 0.035 if draft.chance(0.1) else 0.0,
        "OutputTimeStepSize": choose((0.01, 0.02, 0.02, 0.03)),
        "isExactOutputTimeEnforced": draft.chance(0.7),
    }
    simulation |= {f"Write{kind}ResultFile": True for kind in RESULT_FILES}
    if draft.model.newer_dialect:
        simulation |= {"SimulationTimeBegin": 0.0, "InitialPositionFromFile": 0, "InitialVelocityFromFile": 0}
    solver: dict[str, Value] = {
        "Alpha": choose((-0.3, -0.3, -0.2, -0.1, -0.05)),
        "MaxNumberOfInnerIterations": choose(("5,5", "5,5", "10,0", "10,10", "4,2")),
        "GlobalErrorTolerance": f"{choose((1e-4, 1e-5, 1e-5, 1e-6)):e}",
        "SolverMinTimeStep": f"{choose((1e-10, 1e-14)):e}",
        "SolverMaxTimeStep": f"{choose((10.0, 10.0, 0.05, 0.01, 0.005, 0.002)):e}",
        "ModifyNewmark": draft.chance(0.3),
        "MaxNumOfTimeStepsUsingSameFactorizedJacobian": choose((0, 0, 0, 3, 10)),
        "UsePardisoScalingAndMatching": draft.chance(0.2),
        "DebugLevel": 0,
    }
    draft.model.blocks += [
        Block("Header", "freeDynHeader", {}),
        Block("Simulation", "Dynamic", simulation),
        Block("Solver", "HHT", solver),
    ]
