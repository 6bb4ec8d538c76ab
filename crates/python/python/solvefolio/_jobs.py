"""The jobs whose inputs are files. Further keywords are the command's flags, with `_` for `-`."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import Any, cast

import pandas as pd

from . import _core
from ._keywords import FilePath, FilePaths, Result, encode, listed, run_job


def features(
    files: FilePaths,
    steps: str | Iterable[str] | None = None,
    *,
    domain: str | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row of features for each file, plain or compressed, or for each in a folder.

    The files' endings tell the `domain`, and all of its `steps` are computed unless some are named. A step
    that takes more than `timeout` seconds leaves its values missing. `attrs["extractor"]` says whose values
    they are.
    """
    names = steps.split(",") if isinstance(steps, str) else steps
    keywords = {"files": listed(files), "steps": names, "domain": domain, "timeout": timeout} | options
    table = io.BytesIO(_core.features(encode(keywords), threads))
    # Read as text, since the parser of pandas may round a number's last digit.
    frame = pd.read_csv(table, dtype=str, keep_default_na=False).set_index("instance")
    extractor = next(iter(frame.pop("extractor")), None)
    statuses = [name for name in frame.columns if options.get("costs") and name.endswith("-status")]
    frame = frame.astype(dict.fromkeys(frame.columns.difference(statuses), float))
    frame.attrs["extractor"] = extractor
    return frame


def sat_features(
    files: FilePaths,
    steps: str | Iterable[str] = "all",
    *,
    timeout: float | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """`features` of DIMACS files, with a row for each path as it is given."""
    paths = listed(files)
    frame = features(paths, steps, domain="sat", timeout=timeout, threads=threads)
    frame.attrs.clear()
    return frame.set_axis(pd.Index(paths, name="instance").unique()).loc[paths]


def predict(model: FilePath, features: FilePath, *, explain: bool = False, **options: Any) -> list[Result]:
    """The plan of a model file for each instance of a table or a scenario. For frames, see `Selector`."""
    return cast(list[Result], run_job("predict", model=model, features=features, explain=explain, **options))


def init(output: FilePath | None = None, *, domain: str | None = None, **options: Any) -> Result:
    """Writes a portfolio file with the solvers of `domain` that are installed."""
    return cast(Result, run_job("init", output=output, domain=domain, **options))


def collect(
    portfolio: FilePath,
    instances: FilePaths,
    output: FilePath,
    *,
    cutoff: float | str | None = None,
    **options: Any,
) -> Result:
    """Runs a portfolio's solvers on files or folders, and writes a scenario into the folder `output`.

    `threads` runs go on at once. A call that is interrupted keeps its runs, and the next goes on from there.
    """
    paths = listed(instances)
    return cast(
        Result,
        run_job("collect", portfolio=portfolio, instances=paths, output=output, cutoff=cutoff, **options),
    )


def solve(
    formula: FilePath,
    *,
    model: FilePath | None = None,
    timeout: float | str | None = None,
    **options: Any,
) -> Result:
    """Solves a DIMACS file with the plan of `model`, or of the built-in one."""
    return cast(Result, run_job("solve", file=formula, model=model, timeout=timeout, **options))


def run(
    model: FilePath | None,
    instance: FilePath,
    *,
    portfolio: FilePath | None = None,
    timeout: float | str | None = None,
    **options: Any,
) -> Result:
    """Runs the plan of `model` on an instance of any domain, with the solvers of `portfolio`.

    With `learn`, which names a state that learns from each call, `model` may be None.
    """
    return cast(
        Result,
        run_job("run", model=model, portfolio=portfolio, instance=instance, timeout=timeout, **options),
    )


def check(scenario: FilePath | None = None, **options: Any) -> Result:
    """The errors of a scenario or of tables, what is suspect in them, and how their columns were read."""
    return cast(Result, run_job("check", scenario=scenario, **options))


def convert(scenario: FilePath | None = None, *, output: FilePath, **options: Any) -> Result:
    """Writes a scenario as tables, or tables as an ASlib folder."""
    return cast(Result, run_job("convert", scenario=scenario, output=output, **options))


def fetch(*names: str) -> Any:
    """Downloads the ASlib scenarios of these names. Without any, it lists the catalogue."""
    return run_job("fetch", names=names)
