"""Runs of algorithms on instances, and the instances' features."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from . import _core
from ._frames import Table, from_core, to_core
from ._keywords import FilePath, encode


class Scenario:
    """A scenario from tables: data frames, arrays or CSV files, read as the command line reads them.

    `performance` has a column per algorithm or a row per run. Say what its numbers are: runtimes with a
    `cutoff`, or else scores to `maximize` (True) or to minimise (False). An unsolved instance costs `penalty`
    times the cutoff. `groups` names families of instances that must stay in one fold. `folds` is a table,
    or how many to draw with `seed`. Further keywords are the command line's flags for data: `algorithms`,
    `exclude`, `solvable_only`, `missing` and `column`.
    """

    def __init__(
        self,
        performance: Table,
        features: Table | None = None,
        *,
        cutoff: float | None = None,
        maximize: bool | None = None,
        feature_costs: Table | None = None,
        folds: Table | int | None = None,
        groups: Table | None = None,
        measure: str | None = None,
        penalty: float = 10,
        seed: int = 1,
        **options: Any,
    ) -> None:
        if (cutoff is None and maximize is None) or (cutoff is not None and maximize):
            raise ValueError("give either cutoff for runtimes, or maximize=True or False for scores")
        keywords: dict[str, Any] = {
            "performance": performance,
            "features": features,
            "feature_costs": feature_costs,
            "folds": folds,
            "groups": groups,
        }
        frames = []
        for label, table in keywords.items():
            if not isinstance(table, str | os.PathLike | int | None):
                frames.append(to_core(table, label))
                keywords[label] = label
        keywords |= {"cutoff": cutoff, "maximize": maximize, "minimize": cutoff is None and not maximize}
        keywords |= {"measure": measure, "par": penalty} | options
        self._native = _core.Scenario(encode(keywords), frames, seed, None)

    @classmethod
    def load(
        cls,
        source: FilePath,
        *,
        measure: str | None = None,
        penalty: float = 10,
        seed: int = 1,
        **options: Any,
    ) -> Scenario:
        """Reads an ASlib folder, a folder of tables that `save` wrote, or a fetched scenario by its name.

        Further keywords are the command line's flags for data, such as `cutoff`, `folds` or `solvable_only`.
        """
        scenario = cls.__new__(cls)
        keywords = {"scenario": source, "measure": measure, "par": penalty} | options
        scenario._native = _core.Scenario(encode(keywords), [], seed, None)
        return scenario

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
        """Instances by algorithms. Lower is better: a failure is penalised, and a maximised score negated.

        Repetitions are averaged, and a run that was not made or was cut short counts as a failure.
        """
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
            measure, penalty = state["scoring"]
            self._native = Scenario.load(folder, measure=measure, penalty=penalty)._native
