"""Keywords as the core takes them, and the call of a job."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _core
from ._host import name_host

FilePath: TypeAlias = str | os.PathLike[str]
FilePaths: TypeAlias = FilePath | Iterable[FilePath]
Result: TypeAlias = dict[str, Any]
"""What the command of the same name prints with `--json`."""

name_host()


def encode(keywords: Mapping[str, Any]) -> str:
    """As JSON, without those that are None and so keep their default."""
    return json.dumps({name: value for name, value in keywords.items() if value is not None}, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    # Grid searches hand out numpy's numbers.
    return value.tolist() if hasattr(value, "tolist") else list(value)


def listed(paths: FilePaths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def run_job(name: str, /, **keywords: Any) -> Any:
    threads = keywords.pop("threads", None)
    return json.loads(_core.run(name, encode(keywords), threads))
