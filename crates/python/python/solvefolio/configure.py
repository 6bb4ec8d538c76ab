"""Choosing an algorithm's parameters from data, as `solvefolio configure` does.

`space` is a file of parameters, and `command` the program's words with `{instance}` and `{args}` among them.
Further keywords are the command's flags, with `_` for `-`. Each result is what it prints with `--json`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from ._keywords import FilePath, FilePaths, Result, listed, run_job

__all__ = ["best", "knapsack", "mwis", "per_instance", "portfolio", "suggest"]


def best(space: FilePath, instances: FilePaths, command: Sequence[FilePath] = (), **options: Any) -> Result:
    """The one configuration that is best on the instances, scored on some that are held out."""
    return _search("configure best", space, instances, command, options)


def portfolio(
    space: FilePath, instances: FilePaths, command: Sequence[FilePath] = (), **options: Any
) -> Result:
    """Configurations that complement each other."""
    return _search("configure portfolio", space, instances, command, options)


def per_instance(
    space: FilePath, instances: FilePaths, command: Sequence[FilePath] = (), **options: Any
) -> Result:
    """A model that chooses a configuration for each instance, for `suggest`."""
    return _search("configure per-instance", space, instances, command, options)


def suggest(model: FilePath, instances: FilePaths, **options: Any) -> list[Result]:
    """The configuration that a model from `per_instance` chooses for each instance."""
    return cast(
        list[Result], run_job("configure suggest", model=model, instances=listed(instances), **options)
    )


def knapsack(instances: FilePaths, **options: Any) -> Result:
    """The best exponent of the greedy algorithm for knapsack problems, with its guarantee."""
    return cast(Result, run_job("configure knapsack", instances=listed(instances), **options))


def mwis(instances: FilePaths, **options: Any) -> Result:
    """The best exponent of the greedy algorithm for weighted independent sets, with its guarantee."""
    return cast(Result, run_job("configure mwis", instances=listed(instances), **options))


def _search(
    job: str, space: FilePath, instances: FilePaths, command: Sequence[FilePath], options: dict[str, Any]
) -> Result:
    return cast(Result, run_job(job, space=space, instances=listed(instances), command=command, **options))
