"""Runs of algorithms on instances, and the instances' features."""

from __future__ import annotations

import os
import tempfile
import warnings
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from . import _core
from ._frames import FilePath, Table, from_core, to_core


class Scenario:
    """A scenario from tables: data frames, arrays or CSV files, read as the command line reads them.

    `performance` has a column per algorithm or a row per run. Say what its numbers are: runtimes with a
    `cutoff`, or else scores to `maximize` (True) or to minimise (False). An unsolved instance costs `penalty`
    times the cutoff. `groups` names families of instances that must stay in one fold; `seed` places them.
    """

    def __init__(
        self,
        performance: Table,
        features: Table | None = None,
        *,
        cutoff: float | None = None,
        maximize: bool | None = None,
        feature_costs: Table | None = None,
        folds: Table | None = None,
        groups: Table | None = None,
        measure: str | None = None,
        penalty: float = 10,
        seed: int = 1,
    ) -> None:
        given = {
            "performance": performance,
            "features": features,
            "feature_costs": feature_costs,
            "folds": folds,
            "groups": groups,
        }
        tables = {label: to_core(table, label) for label, table in given.items() if table is not None}
        self._adopt(_core.Scenario.from_tables(tables, cutoff, maximize, (measure, penalty), seed))

    @classmethod
    def load(cls, source: FilePath, *, measure: str | None = None, penalty: float = 10) -> Scenario:
        """Reads an ASlib folder, a folder of tables that `save` wrote, or a fetched scenario by its name."""
        scenario = cls.__new__(cls)
        scenario._adopt(_core.Scenario.load(os.fspath(source), (measure, penalty)))
        return scenario

    def _adopt(self, native: _core.Scenario) -> None:
        self._native = native
        for warning in native.warnings:
            warnings.warn(warning, stacklevel=3)

    def save(self, folder: FilePath, to: Literal["aslib", "csv"] = "aslib") -> None:
        """Writes the whole scenario into a new or empty folder."""
        self._native.save(os.fspath(folder), to)

    @property
    def name(self) -> str:
        """ASlib's `scenario_id`, or the name of the table of runs."""
        return self._native.name

    @property
    def cutoff(self) -> float | None:
        """The time limit; None if a quality is measured."""
        return self._native.cutoff

    @property
    def losses(self) -> pd.DataFrame:
        """Instances by algorithms. Lower is better: a failure is penalised, and a maximised score negated."""
        return from_core(self._native.losses())

    @property
    def features(self) -> pd.DataFrame:
        """Instances by features. A missing value is NaN, and a nominal one the index of its level."""
        return from_core(self._native.features())

    @property
    def feature_costs(self) -> pd.DataFrame:
        """Instances by feature steps, in seconds."""
        return from_core(self._native.feature_costs())

    def __repr__(self) -> str:
        instances, algorithms = self.losses.shape
        return f"<Scenario {self.name}: {instances} instances, {algorithms} algorithms>"

    def __getstate__(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(folder, to="csv")
            files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return {"files": files, "scoring": self._native.scoring}

    def __setstate__(self, state: dict[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for name, content in state["files"].items():
                Path(folder, name).write_bytes(content)
            self._native = _core.Scenario.load(folder, state["scoring"])
