"""Algorithm selection: learn which solver to run on what, and see honestly what that gains."""

from ._core import __version__
from ._estimator import Selector
from ._experiments import Evaluation, Tuning, compare, evaluate, report, tune
from ._formulas import sat_features
from ._registry import SELECTORS, SETTINGS
from ._scenario import Scenario

__all__ = [
    "SELECTORS",
    "SETTINGS",
    "Evaluation",
    "Scenario",
    "Selector",
    "Tuning",
    "__version__",
    "compare",
    "evaluate",
    "report",
    "sat_features",
    "tune",
]
