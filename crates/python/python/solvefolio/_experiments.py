"""Evaluating, comparing, tuning and reporting."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import pandas as pd

from . import _core
from ._estimator import Selector
from ._frames import FilePath, plan_steps
from ._outside import PythonSelector, Spec, python_spec
from ._registry import keywords
from ._scenario import Scenario

AnyScenario: TypeAlias = Scenario | FilePath
AnySelector: TypeAlias = str | Selector | PythonSelector
Selectors: TypeAlias = str | Iterable[AnySelector] | Mapping[str, AnySelector]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Cross-validated means over instances. Lower is better, so a maximised measure is negated."""

    instances: int
    sbs: float
    """The loss of the single best solver."""
    vbs: float
    """The loss of the virtual best solver."""
    score: float
    """The loss of the selector, feature costs included."""
    gap_closed: float | None
    """(sbs - score) / (sbs - vbs); None if there is no gap."""
    solved: int | None
    speedup: float | None
    """sbs / score over the instances that some algorithm solves."""
    misclassification_penalty: float
    losses: pd.DataFrame = field(repr=False)
    """Each instance's loss under `selector`, `single_best` and `virtual_best`."""
    _plans: _core.Plans = field(repr=False)

    @property
    def plans(self) -> pd.DataFrame:
        """The plan of each instance, with a row per step, as `solvefolio evaluate --plans` writes it."""
        return plan_steps(self._plans)


@dataclass(frozen=True)
class Tuning:
    """The result of a search. It has no score, since the search has seen every instance."""

    selector: Selector
    """Not yet fitted. It is the start of the search unless something else was clearly better."""
    trials: int
    importance: dict[str, float]
    """The share of the differences between trials that each setting explains."""


def evaluate(
    scenario: AnyScenario,
    selector: AnySelector = "default",
    *,
    tune_trials: int | None = None,
    repetition: int = 1,
    seed: int = 1,
    threads: int | None = None,
) -> Evaluation:
    """Cross-validates a selector on the scenario's folds, or on ten seeded ones if it has none.

    With `tune_trials`, it is tuned inside each fold, which is the honest score of `tune`. Of a `Selector`,
    only the name and settings count: seed, threads and objective are those of this call and the scenario.
    """
    native = _native(scenario)
    options = _options(seed, threads, repetition)
    scores, losses, plans = _core.evaluate(native, _spec(selector), tune_trials, options)
    columns = dict(zip(["selector", "single_best", "virtual_best"], losses, strict=True))
    frame = pd.DataFrame(columns, index=pd.Index(native.losses()[1], name="instance"))
    return Evaluation(**json.loads(scores), losses=frame, _plans=plans)


def compare(
    scenarios: AnyScenario | Iterable[AnyScenario],
    selectors: Selectors,
    *,
    repetition: int = 1,
    seed: int = 1,
    threads: int | None = None,
) -> pd.DataFrame:
    """A row per scenario and selector that applies to it; for several scenarios, also the rows `mean`.

    `gap_low` and `gap_high` bound the gap closed with 95% confidence. The `against_best` columns do so for
    its difference from the best selector's on the same instances.
    """
    options = _options(seed, threads, repetition)
    comparison = json.loads(_core.compare(_natives(scenarios), _specs(selectors), options))
    groups = [(row["scenario"], row["selectors"]) for row in comparison["scenarios"]]
    if len(groups) > 1:
        groups.append(("mean", comparison["mean"]))
    rows = [{"scenario": name, **_flat(standing)} for name, standings in groups for standing in standings]
    if not rows:
        raise ValueError("none of the selectors applies to any of the scenarios")
    return pd.DataFrame(rows).set_index(["scenario", "selector"])


def tune(
    scenario: AnyScenario,
    selector: str | Selector = "default",
    *,
    trials: int = 50,
    seconds: float | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> Tuning:
    """Searches the design space. What `selector` sets stays fixed, as does its kind unless `default`."""
    start = Selector(selector) if isinstance(selector, str) else selector
    tuned = json.loads(_core.tune(_native(scenario), start._spec(), trials, seconds, _options(seed, threads)))
    found = Selector(**start.get_params(deep=False) | keywords(tuned["settings"]))
    return Tuning(found, tuned["trials"], keywords(dict(tuned["importance"])))


def report(
    scenarios: AnyScenario | Iterable[AnyScenario],
    path: FilePath,
    selectors: Selectors = "default",
    *,
    seed: int = 1,
    threads: int | None = None,
) -> str:
    """Writes one self-contained HTML page and returns its verdict, which is about the first selector."""
    verdicts = _core.report(_natives(scenarios), _specs(selectors), os.fspath(path), _options(seed, threads))
    return "\n".join(verdicts)


def _options(seed: int, threads: int | None, repetition: int = 1) -> _core.Options:
    return {"seed": seed, "threads": threads, "repetition": repetition}


def _native(scenario: AnyScenario) -> _core.Scenario:
    return (scenario if isinstance(scenario, Scenario) else Scenario.load(scenario))._native


def _natives(scenarios: AnyScenario | Iterable[AnyScenario]) -> list[_core.Scenario]:
    if isinstance(scenarios, Scenario | str | os.PathLike):
        return [_native(scenarios)]
    natives = [_native(scenario) for scenario in scenarios]
    if not natives:
        raise ValueError("give at least one scenario")
    return natives


def _spec(selector: AnySelector) -> Spec:
    if isinstance(selector, str):
        return Selector(selector)._spec()
    # A subclass that learns or predicts in its own way is a selector written in Python.
    is_built_in = all(
        getattr(type(selector), name, None) is getattr(Selector, name) for name in ["fit", "predict"]
    )
    return selector._spec() if is_built_in and isinstance(selector, Selector) else python_spec(selector)


def _specs(selectors: Selectors) -> list[Spec]:
    if isinstance(selectors, Mapping):
        return [replace(_spec(selector), name=name) for name, selector in selectors.items()]
    specs = [
        _spec(selector) for selector in (selectors.split(",") if isinstance(selectors, str) else selectors)
    ]
    if len({spec.name for spec in specs}) < len(specs):
        raise ValueError("two selectors have the same name; give a dict from names to selectors")
    return specs


def _flat(standing: dict[str, Any]) -> dict[str, Any]:
    gap, against = standing.pop("gap") or {}, standing.pop("against_best") or {}
    return standing | {
        "gap_closed": gap.get("value"),
        "gap_low": gap.get("low"),
        "gap_high": gap.get("high"),
        "against_best": against.get("value"),
        "against_best_low": against.get("low"),
        "against_best_high": against.get("high"),
    }
