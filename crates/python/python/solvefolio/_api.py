"""All that the package offers. It is imported on first use."""

import solvefolio.configure as configure

from ._estimator import Selector
from ._experiments import Evaluation, Tuning, compare, evaluate, online, report, score, train, tune
from ._jobs import check, collect, convert, features, fetch, init, predict, run, sat_features, solve
from ._registry import SELECTORS, SETTINGS
from ._scenario import Scenario

__all__ = [
    "SELECTORS",
    "SETTINGS",
    "Evaluation",
    "Scenario",
    "Selector",
    "Tuning",
    "check",
    "collect",
    "compare",
    "configure",
    "convert",
    "evaluate",
    "features",
    "fetch",
    "init",
    "online",
    "predict",
    "report",
    "run",
    "sat_features",
    "score",
    "solve",
    "train",
    "tune",
]
