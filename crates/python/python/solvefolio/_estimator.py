"""The built-in selectors, with the conventions of scikit-learn."""

from __future__ import annotations

import json
import os
from typing import Any, cast

import numpy as np
import pandas as pd

from . import _core
from ._frames import as_frame, plan_steps, to_core
from ._keywords import FilePath, Result, encode
from ._outside import Array, Learner, Spec, encode_settings
from ._registry import SETTINGS, keywords
from ._scenario import Scenario


class Selector:
    """A built-in selector: one of `SELECTORS`, with any of `SETTINGS` as keywords.

    `model` is the name of a built-in kind of model, or any scikit-learn estimator. `cutoff`, `maximize` and
    `penalty` say what the numbers given to `fit` and `score` are, as for a `Scenario`.
    """

    model: Any

    def __init__(
        self,
        selector: str = "default",
        *,
        cutoff: float | None = None,
        maximize: bool | None = None,
        penalty: float = 10,
        seed: int = 1,
        threads: int | None = None,
        **settings: Any,
    ) -> None:
        self.selector = selector
        self.cutoff = cutoff
        self.maximize = maximize
        self.penalty = penalty
        self.seed = seed
        self.threads = threads
        vars(self).update(dict.fromkeys(SETTINGS))
        self.set_params(**settings)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """All parameters by name; if `deep`, also those of a scikit-learn model, as `model__name`."""
        names = ["selector", "cutoff", "maximize", "penalty", "seed", "threads", *SETTINGS]
        params = {name: getattr(self, name) for name in names}
        if deep and hasattr(self.model, "get_params"):
            params |= {f"model__{name}": value for name, value in self.model.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Selector:
        """Changes parameters. Their values are checked when they are used."""
        nested = {name.removeprefix("model__"): params.pop(name) for name in list(params) if "__" in name}
        known = list(self.get_params(deep=False))
        for name, value in params.items():
            _core.check_name(name, known)
            setattr(self, name, value)
        if nested:
            self.model.set_params(**nested)
        return self

    def fit(self, X: Any, y: Any = None) -> Selector:
        """Learns from a `Scenario`, or from features `X` and performance `y` with a column per algorithm."""
        scenario = X if isinstance(X, Scenario) else self._scenario(*_aligned(X, y))
        spec = self._spec(remember=True)
        self._trained: _core.Model | tuple[Scenario, Spec, int]
        if spec.learner is None:
            self._trained = _core.Model.train(scenario._native, spec, self.seed, self.threads)
        else:
            _core.train_and_plan(scenario._native, spec, None, self.seed, self.threads)
            self._trained = scenario, spec, self.seed
        self.algorithms_ = list(scenario.losses.columns)
        # A scenario sorts its features by name, so it does not tell what the columns of an array are.
        self._columns = None if isinstance(X, Scenario) else pd.DataFrame(X).columns
        self._note_features(scenario.features.columns if self._columns is None else self._columns)
        return self

    def _note_features(self, columns: pd.Index[Any]) -> None:
        self.n_features_in_ = len(columns)
        vars(self).pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in columns):
            self.feature_names_in_ = columns.to_numpy(dtype=object)

    def predict(self, X: Any) -> Array:
        """For each row of features, the name of the algorithm that its plan gives most of the time."""
        return np.array(self._plans(X).choices(), dtype=object)

    def plan(self, X: Any, *, cores: int | None = None, timeout: float | None = None) -> pd.DataFrame:
        """The whole plan of each row of features, with a row per step.

        It is for the `cores` and the time limit of training, unless others are given.
        """
        steps = plan_steps(self._plans(X, cores=cores, timeout=timeout))
        rows = [int(name.removeprefix(_ROW)) for name in steps["instance"]]
        return steps.assign(instance=pd.DataFrame(X).index[rows])

    def explain(self, X: Any, *, cores: int | None = None, timeout: float | None = None) -> list[Result]:
        """For each row of features, what `solvefolio predict --explain --json` prints.

        That is the plan, its chance of success, each algorithm's range and the most similar instances.
        """
        predictions = json.loads(self._plans(X, explain=True, cores=cores, timeout=timeout).json())
        names = pd.DataFrame(X).index
        return [prediction | {"instance": name} for prediction, name in zip(predictions, names, strict=True)]

    def score(self, X: Any, y: Any) -> float:
        """The mean loss of the plans for `X` under the performance `y`, negated so that more is better."""
        features, performance = _aligned(X, y)
        if not features.index.equals(performance.index):
            features = features.reindex(performance.index)
        return -float(
            np.mean(self._plans(features).losses(self._scenario(None, _numbered(performance))._native))
        )

    def save(self, path: FilePath) -> None:
        """Writes a model file, which the `solvefolio` binary also reads."""
        trained = self._fitted()
        if not isinstance(trained, _core.Model):
            raise TypeError("a model file cannot hold a scikit-learn model; pickle this selector instead")
        trained.save(os.fspath(path))

    @classmethod
    def load(cls, path: FilePath) -> Selector:
        """Reads a model file from `save` or from `solvefolio train`."""
        model = _core.Model.load(os.fspath(path))
        selector = cls(**keywords(json.loads(model.parameters)))
        selector._trained = model
        selector._columns = None
        selector.algorithms_ = model.algorithms
        selector._note_features(pd.Index(model.features))
        return selector

    def _spec(self, *, remember: bool = False) -> Spec:
        settings = {name: getattr(self, name) for name in ["selector", *SETTINGS]}
        if self.model is None or isinstance(self.model, str):
            return Spec(self.selector, encode_settings(settings))
        name = f"{self.selector} ({type(self.model).__name__})"
        return Spec(
            name, encode_settings(settings | {"model": None}), learner=Learner(self.model, remember=remember)
        )

    def _scenario(self, features: pd.DataFrame | None, performance: pd.DataFrame) -> Scenario:
        return Scenario(
            performance, features, cutoff=self.cutoff, maximize=self.maximize, penalty=self.penalty
        )

    def _fitted(self) -> _core.Model | tuple[Scenario, Spec, int]:
        if not self.__sklearn_is_fitted__():
            raise _not_fitted("this Selector is not fitted yet; call fit first")
        return self._trained

    def _plans(self, X: Any, **options: Any) -> _core.Plans:
        trained = self._fitted()
        features = as_frame(X, "X")
        if not isinstance(X, pd.DataFrame) and self._columns is not None:
            if features.shape[1] != len(self._columns):
                raise ValueError(
                    f"X has {features.shape[1]} features, but Selector is expecting {len(self._columns)}"
                )
            features = features.set_axis(self._columns, axis="columns")
        table = to_core(_numbered(features), "X")
        if isinstance(trained, _core.Model):
            return trained.plan(table, encode(options), self.threads)
        if given := [name for name, value in options.items() if value is not None]:
            raise ValueError(f"{given[0]} is not for a selector with a scikit-learn model")
        scenario, spec, seed = trained
        return _core.train_and_plan(scenario._native, spec, table, seed, self.threads)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_trained")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags  # noqa: PLC0415 (only scikit-learn calls this)

        targets = TargetTags(required=True, multi_output=True, single_output=False)
        return Tags(estimator_type=None, target_tags=targets, input_tags=InputTags(allow_nan=True))

    def __repr__(self) -> str:
        defaults = Selector().get_params() | {"selector": self.selector}
        changed = [
            f", {name}={value!r}"
            for name, value in self.get_params(deep=False).items()
            if value is not defaults[name]
        ]
        return f"Selector({self.selector!r}{''.join(changed)})"


_ROW = "row "


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """With names for the rows that sort as they stand, since the core orders instances by name."""
    return frame.set_axis([f"{_ROW}{row:09}" for row in range(len(frame))])


def _not_fitted(message: str) -> ValueError:
    try:
        from sklearn.exceptions import NotFittedError  # noqa: PLC0415 (scikit-learn is optional)
    except ImportError:
        return ValueError(message)
    return cast(ValueError, NotFittedError(message))


def _has_names(frame: pd.DataFrame) -> bool:
    return pd.api.types.is_string_dtype(frame.index) and frame.index.is_unique


def _aligned(X: Any, y: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two frames are joined on an index of names. Other rows pair by position, unless that is in doubt."""
    features = as_frame(X, "X")
    performance = as_frame(y, "y")
    if _has_names(features) and _has_names(performance):
        return features, performance
    if len(features) != len(performance):
        raise ValueError(f"X has {len(features)} rows, but y has {len(performance)}")
    if _has_names(performance):
        raise ValueError(
            "y names its instances but X does not, so their rows may not match; in a Pipeline, keep the "
            'names with set_output(transform="pandas"), or pass y.to_numpy() to pair the rows by position'
        )
    are_frames = isinstance(X, pd.DataFrame) and isinstance(y, pd.DataFrame)
    if are_frames and not features.index.equals(performance.index) and set(X.index) == set(y.index):
        raise ValueError(
            "X and y have the same index in different orders; pass y.loc[X.index] to pair the rows by it, "
            "or y.to_numpy() to pair them by position"
        )
    return _numbered(features), _numbered(performance)
