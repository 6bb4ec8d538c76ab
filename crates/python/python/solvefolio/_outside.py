"""Selectors and scikit-learn estimators from the user, as functions that the core can call."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from ._frames import from_core
from ._keywords import encode

if TYPE_CHECKING:
    from . import _core

Array: TypeAlias = "np.ndarray[Any, Any]"
Schedule: TypeAlias = list[tuple[str, float | None]]


class PythonSelector(Protocol):
    """A selector written in Python. One that has an attribute `steps` pays for those feature steps only."""

    def fit(self, features: pd.DataFrame, losses: pd.DataFrame, /) -> object:
        """Learns from the training instances. Lower losses are better."""

    def predict(self, features: pd.DataFrame, /) -> Iterable[Any]:
        """For each row an algorithm's name, or a list of names and `(name, seconds)` pairs to run in turn."""


@dataclass
class Spec:
    """A selector as the core takes it."""

    name: str
    settings: str
    learner: Learner | None = None
    selector: Callable[[_core.Labelled, _core.Labelled, _core.Labelled], list[Schedule]] | None = None


def encode_settings(settings: Mapping[str, Any]) -> str:
    return encode({name.replace("_", "-"): value for name, value in settings.items()})


def python_spec(selector: PythonSelector) -> Spec:
    if isinstance(selector, type) or not (hasattr(selector, "fit") and hasattr(selector, "predict")):
        raise TypeError(f"a selector is a name, or an object with fit and predict, not {selector!r}")

    def fit_and_predict(
        seen: _core.Labelled, losses: _core.Labelled, unseen: _core.Labelled
    ) -> list[Schedule]:
        # A copy for each fold, so that nothing learned from one fold's instances plans them in another.
        own = copy.deepcopy(selector)
        own.fit(from_core(seen), from_core(losses))
        schedules = [_schedule(answer) for answer in own.predict(from_core(unseen))]
        if len(schedules) != len(unseen[1]):
            raise ValueError(f"predict gave {len(schedules)} answers for {len(unseen[1])} instances")
        return schedules

    steps = getattr(selector, "steps", None)
    # The steps of a scikit-learn pipeline are pairs, and no feature steps.
    names = list(steps) if steps is not None and all(isinstance(step, str) for step in steps) else None
    settings = encode({"selector": "regression", "steps": names})
    return Spec(type(selector).__name__, settings, selector=fit_and_predict)


def _schedule(answer: Any) -> Schedule:
    match answer:
        case str():
            return [(answer, None)]
        case (str() as name, int() | float() as seconds):
            return [(name, seconds)]
        case list() | tuple():
            return [slot for entry in answer for slot in _schedule(entry)]
    raise TypeError(f"predict must give names of algorithms, or lists of (name, seconds), not {answer!r}")


class Learner:
    """Fits copies of a scikit-learn estimator. With `remember`, it fits each model only once."""

    def __init__(self, estimator: Any, *, remember: bool) -> None:
        self.estimator = estimator
        self.fitted: dict[int, Callable[[Array], Array]] | None = {} if remember else None

    def __call__(
        self, classifies: bool, x: Array, y: Array, weights: Array | None, seed: int
    ) -> Callable[[Array], Array]:
        # Each model of a selector has a seed of its own.
        fitted = {} if self.fitted is None else self.fitted
        if seed not in fitted:
            fitted[seed] = _Model(self.estimator, classifies, x, y, weights, seed)
        return fitted[seed]


class _Model:
    """One number per row and column of `y`, from a classifier or from a regressor per column."""

    def __init__(
        self, estimator: Any, classifies: bool, x: Array, y: Array, weights: Array | None, seed: int
    ) -> None:
        from sklearn.base import is_classifier  # noqa: PLC0415 (only users of scikit-learn need it)

        self.is_classifier = is_classifier(estimator)
        if self.is_classifier and not classifies:
            raise TypeError(f"this selector needs a regressor, and {estimator!r} is a classifier")
        if weights is not None and weights.any():
            x, y, weights = x[weights > 0], y[weights > 0], weights[weights > 0]
        weights = weights / weights.mean() if weights is not None and weights.any() else None
        self.mean = np.average(y, axis=0, weights=weights)
        if x.shape[1] == 0 or (y == y[0]).all():
            targets = []
        elif self.is_classifier:
            targets = [y.argmax(axis=1) if y.shape[1] > 1 else y[:, 0].astype(int)]
        else:
            targets = list(y.T)
        self.estimators = [_fit(estimator, x, target, weights, seed) for target in targets]

    def __call__(self, x: Array) -> Array:
        if not self.estimators:
            return np.tile(self.mean, len(x))
        if not self.is_classifier:
            return np.column_stack([each.predict(x) for each in self.estimators]).astype(float).ravel()
        [classifier] = self.estimators
        scores = np.zeros((len(x), max(len(self.mean), 2)))
        if hasattr(classifier, "predict_proba"):
            scores[:, classifier.classes_] = classifier.predict_proba(x)
        else:
            scores[np.arange(len(x)), classifier.predict(x)] = 1
        return scores[:, -len(self.mean) :].ravel()


def _fit(estimator: Any, x: Array, y: Array, weights: Array | None, seed: int) -> Any:
    from sklearn.base import clone  # noqa: PLC0415

    own, state = clone(estimator), seed % 2**32
    unseeded = [
        name for name, value in own.get_params().items() if name.endswith("random_state") and value is None
    ]
    own.set_params(**dict.fromkeys(unseeded, state))
    prefix, last = (f"{own.steps[-1][0]}__", own.steps[-1][1]) if hasattr(own, "steps") else ("", own)
    if weights is None:
        own.fit(x, y)
    elif "sample_weight" in inspect.signature(last.fit).parameters:
        own.fit(x, y, **{f"{prefix}sample_weight": weights})
    else:
        # Drawing rows by their weight keeps the costs for an estimator that takes none. Each class stays in.
        drawn = np.random.default_rng(state).choice(len(y), len(y), p=weights / weights.sum())
        rows = np.concatenate([drawn, np.unique(y, return_index=True)[1]])
        own.fit(x[rows], y[rows])
    return own
