"""Data frames and arrays, to and from the core."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from ._keywords import FilePath

if TYPE_CHECKING:
    from . import _core

Table: TypeAlias = "pd.DataFrame | pd.Series[Any] | np.ndarray[Any, Any] | FilePath"


def as_frame(values: Any, label: str) -> pd.DataFrame:
    if np.ndim(values) != 2:
        raise ValueError(f"{label} must have two dimensions, with a row per instance")
    return values if isinstance(values, pd.DataFrame) else pd.DataFrame(values)


def to_core(table: Any, label: str) -> _core.DataFrame:
    """Its columns, the first of which is its index."""
    frame = pd.DataFrame(table)
    if isinstance(frame.index, pd.MultiIndex):
        frame = frame.reset_index()
    # Mere row numbers give way to a column that names the instances.
    is_numbered = frame.index.name is None and pd.api.types.is_integer_dtype(frame.index)
    header = ["" if is_numbered else "instance_id", *map(str, frame.columns)]
    columns = [list(map(str, frame.index)), *(_cells(column) for _, column in frame.items())]
    if extractor := getattr(table, "attrs", {}).get("extractor"):
        header.append("extractor")
        columns.append([extractor] * len(frame))
    return label, header, columns


def _cells(column: pd.Series[Any]) -> _core.Column:
    # Larger integers, such as hashes that name instances, would lose digits as floats.
    is_exact = pd.api.types.is_integer_dtype(column) and column.between(-(2**53), 2**53).all()
    if is_exact or pd.api.types.is_float_dtype(column):
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    return ["" if missing else str(cell) for cell, missing in zip(column, column.isna(), strict=True)]


def from_core(frame: _core.Labelled) -> pd.DataFrame:
    values, instances, columns = frame
    return pd.DataFrame(values, index=pd.Index(instances, name="instance"), columns=columns)


def plan_steps(plans: _core.Plans) -> pd.DataFrame:
    """A row per step: instance, action, name, budget and, with several cores, core."""
    steps = pd.read_csv(io.BytesIO(plans.csv()), dtype=str, keep_default_na=False)
    steps["budget"] = [float(seconds or "nan") for seconds in steps["budget"]]
    return steps.astype({"core": int}) if "core" in steps else steps
