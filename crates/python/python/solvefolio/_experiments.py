"""The jobs on scenarios. Further keywords are the command's flags, with `_` for `-`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd

from . import _core
from ._estimator import Selector
from ._frames import plan_steps
from ._keywords import FilePath, Result, encode
from ._outside import PythonSelector, Spec, python_spec
from ._registry import keywords
from ._scenario import Scenario

AnyScenario: TypeAlias = Scenario | FilePath
AnySelector: TypeAlias = str | Selector | PythonSelector
Selectors: TypeAlias = str | Iterable[AnySelector] | Mapping[str, AnySelector]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Means over instances and seeds. Lower is better, so a maximised measure is negated."""

    instances: int
    sbs: float
    """The loss of the single best solver."""
    vbs: float
    """The loss of the virtual best solver."""
    score: float
    """The loss of the selector, feature costs included."""
    gap_closed: float | None
    """(sbs - score) / (sbs - vbs); None if there is no gap."""
    solved: float | None
    """How many instances the selector solves, as a mean over repetitions and seeds."""
    speedup: float | None
    """sbs / score over the instances that some algorithm solves."""
    misclassification_penalty: float
    conclusion: str
    """Whether selection pays against every baseline, in a sentence."""
    details: Result = field(repr=False)
    """All that `solvefolio evaluate --json` prints: baselines, intervals, tests, seeds and families."""
    losses: pd.DataFrame = field(repr=False)
    """Each instance's mean loss over the seeds, under `selector`, `single_best` and `virtual_best`."""
    _plans: _core.Plans = field(repr=False)

    @property
    def plans(self) -> pd.DataFrame:
        """The first seed's plans, with a row per step, as `solvefolio evaluate --plans` writes them."""
        return plan_steps(self._plans)


@dataclass(frozen=True)
class Tuning:
    """The result of a search. It has no score, since the search has seen every instance."""

    selector: Selector
    """Not yet fitted. It is the start of the search unless something else was clearly better."""
    trials: int
    importance: dict[str, float]
    """The share of the differences between trials that each setting explains."""
    leader: Selector
    """The best of the search, however slight its lead."""
    evidence: float
    """Its lead over the start, in standard errors."""
    evidence_needed: float
    """The evidence from which on it replaces the start."""
    details: Result = field(repr=False)
    """All that `solvefolio tune --json` prints."""


def evaluate(
    scenario: AnyScenario,
    selector: AnySelector = "default",
    *,
    test: AnyScenario | None = None,
    seeds: int | None = None,
    tune_trials: int | None = None,
    repetition: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    **options: Any,
) -> Evaluation:
    """Cross-validates a selector on the scenario's folds or on ten seeded ones, or else scores it on `test`.

    `seeds` repeats that. With `tune_trials`, it is tuned inside each fold, which is the honest score of
    `tune`. Of a `Selector`, only the name and settings count: seed, threads and objective are those of this
    call and the scenario.
    """
    spec = _spec(selector)
    options = {"seeds": seeds, "tune": tune_trials, "repetition": repetition, "seed": seed} | options
    [native], tested = _load([scenario], test, options, threads)
    result, losses, plans = _core.evaluate(native, tested, spec, encode(options), threads)
    details = json.loads(result)
    index = pd.Index(plans.instances(), name="instance")
    frame = pd.DataFrame(np.mean(losses, axis=0).T, index, ["selector", "single_best", "virtual_best"])
    shown = {each.name: details[each.name] for each in fields(Evaluation) if each.repr}
    return Evaluation(**shown, details=details, losses=frame, _plans=plans)


def compare(
    scenarios: AnyScenario | Iterable[AnyScenario],
    selectors: Selectors,
    *,
    test: AnyScenario | None = None,
    seeds: int | None = None,
    repetition: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row per scenario and selector that applies to it; for several scenarios, also the rows `mean`.

    `gap_low` and `gap_high` bound the gap closed with 95% confidence. The `against_best` columns do so for
    its difference from the best selector's on the same instances. `attrs["details"]` has all that
    `solvefolio compare --json` prints, with the baselines and the tests of each pair.
    """
    specs = _specs(selectors)
    options = {"seeds": seeds, "repetition": repetition, "seed": seed} | options
    natives, tested = _load(_several(scenarios), test, options, threads)
    details = json.loads(_core.compare(natives, tested, specs, encode(options), threads))
    groups = [(row["scenario"], row["selectors"]) for row in details["scenarios"]]
    if len(groups) > 1:
        groups.append(("mean", details["mean"]))
    rows = [{"scenario": name, **_flat(standing)} for name, standings in groups for standing in standings]
    frame = pd.DataFrame(rows).set_index(["scenario", "selector"])
    frame.attrs["details"] = details
    return frame


def report(
    scenarios: AnyScenario | Iterable[AnyScenario],
    path: FilePath,
    selectors: Selectors = "default",
    *,
    test: AnyScenario | None = None,
    seeds: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    **options: Any,
) -> str:
    """Writes one self-contained HTML page and returns its verdict, which is about the first selector."""
    specs = _specs(selectors)
    options = {"output": path, "seeds": seeds, "seed": seed} | options
    natives, tested = _load(_several(scenarios), test, options, threads, with_records=True)
    return "\n".join(json.loads(_core.report(natives, tested, specs, encode(options), threads))["verdicts"])


def tune(
    scenario: AnyScenario,
    selector: str | Selector = "default",
    *,
    trials: int = 50,
    seconds: float | None = None,
    seed: int = 1,
    threads: int | None = None,
    **options: Any,
) -> Tuning:
    """Searches the design space. What `selector` sets stays fixed, as does its kind unless `default`."""
    start = Selector(selector) if isinstance(selector, str) else selector
    options = {"trials": trials, "time": seconds, "seed": seed, "threads": threads} | options
    details = _run_on("tune", scenario, options, spec=start._spec())
    fixed = start.get_params(deep=False)
    return Tuning(
        selector=Selector(**fixed | keywords(details["config"])),
        trials=details["trials"],
        importance=keywords(details["importance"]),
        leader=Selector(**fixed | keywords(details["leader"])),
        evidence=details["evidence"],
        evidence_needed=details["evidence_needed"],
        details=details,
    )


def train(
    scenario: AnyScenario, output: FilePath, selector: str | Selector = "default", **options: Any
) -> Result:
    """Fits a built-in selector on all instances, and writes the model file. See also `Selector.fit`."""
    return _run_on("train", scenario, {"output": output} | options, spec=_spec(selector))


def score(
    scenario: AnyScenario, schedules: FilePath, *, train: AnyScenario | None = None, **options: Any
) -> Result:
    """Scores a JSON file of schedules. The single best is that of `train`, or else of the other folds."""
    return _run_on("score", scenario, {"schedules": schedules} | options, training=train)


def online(scenario: AnyScenario, **options: Any) -> Result:
    """Replays the scenario as a stream, in which a learner sees only the runs that it makes."""
    return _run_on("online", scenario, options)


def _run_on(
    job: str,
    scenario: AnyScenario,
    options: dict[str, Any],
    *,
    training: AnyScenario | None = None,
    spec: Spec | None = None,
) -> Result:
    threads = options.pop("threads", None)
    [native], trained = _load([scenario], training, options, threads, with_records=job == "online")
    return cast(Result, json.loads(_core.run_on(job, native, trained, spec, encode(options), threads)))


def _several(scenarios: AnyScenario | Iterable[AnyScenario]) -> list[AnyScenario]:
    several = [scenarios] if isinstance(scenarios, Scenario | str | os.PathLike) else list(scenarios)
    if not several:
        raise ValueError("give at least one scenario")
    return several


def _load(
    scenarios: Sequence[AnyScenario],
    partner: AnyScenario | None,
    options: dict[str, Any],
    threads: int | None,
    *,
    with_records: bool = False,
) -> tuple[list[_core.Scenario], _core.Scenario | None]:
    """Reads the scenarios, and one to test or train for them. The options for data leave `options`."""
    others = _core.other_than_data(encode(options))
    data = {
        name: options.pop(name) for name in list(options) if name not in others and options[name] is not None
    }

    def load(scenario: AnyScenario, defaults: dict[str, Any]) -> _core.Scenario:
        if not isinstance(scenario, Scenario):
            named = encode({"scenario": scenario} | defaults | data)
            native = _core.Scenario(named, [], options.get("seed", 1), threads)
            return native if with_records else native.without_records()
        if data:
            raise ValueError(f"a Scenario is read already; give {', '.join(data)} where it is made")
        return scenario._native

    natives = [load(scenario, {}) for scenario in scenarios]
    measure, penalty = natives[0].scoring
    return natives, None if partner is None else load(partner, {"measure": measure, "par": penalty})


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


def _flat(standing: Result) -> Result:
    gap = standing["gap"] or {}
    against = standing["against_best"] or {}
    plain = {name: value for name, value in standing.items() if not isinstance(value, list | dict)}
    plain.pop("gap", None)
    plain.pop("spread", None)
    return plain | {
        "gap_closed": gap.get("value"),
        "gap_low": gap.get("low"),
        "gap_high": gap.get("high"),
        "against_best": against.get("value"),
        "against_best_low": against.get("low"),
        "against_best_high": against.get("high"),
    }
