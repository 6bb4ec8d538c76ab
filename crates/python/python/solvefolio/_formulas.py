"""Features of SAT formulas."""

from __future__ import annotations

import os
from collections.abc import Iterable

import pandas as pd

from . import _core
from ._frames import FilePath, from_core


def sat_features(
    files: FilePath | Iterable[FilePath],
    steps: str | Iterable[str] = "all",
    *,
    timeout: float | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """A row of features for each DIMACS file, plain or compressed.

    A step that takes more than `timeout` seconds leaves its values missing.
    """
    paths = [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    names = steps.split(",") if isinstance(steps, str) else list(steps)
    values, columns = _core.sat_features(paths, names, timeout, threads)
    return from_core((values, paths, columns))
