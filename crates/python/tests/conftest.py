"""A small scenario whose best solver follows from one feature, and the binary to compare with."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import solvefolio

CUTOFF = 100


@pytest.fixture
def features():
    rng = np.random.default_rng(0)
    names = [f"i{row}" for row in range(120)]
    frame = pd.DataFrame({"size": rng.uniform(size=120), "noise": rng.uniform(size=120)}, index=names)
    frame.loc["i7", "noise"] = np.nan
    return frame


@pytest.fixture
def runtimes(features):
    size = features["size"]
    return pd.DataFrame(
        {"small": (1 + size).where(size < 0.5, CUTOFF), "large": 30 - 10 * size, "slow": 90.0}
    )


@pytest.fixture
def scenario(runtimes, features):
    return solvefolio.Scenario(runtimes, features, cutoff=CUTOFF)


@pytest.fixture
def folder(scenario, tmp_path):
    scenario.save(tmp_path / "scenario")
    return tmp_path / "scenario"


@pytest.fixture
def program():
    """The path of the `solvefolio` binary."""
    return Path(os.environ.get("SOLVEFOLIO_BINARY", Path(__file__).parents[3] / "target/release/solvefolio"))


@pytest.fixture
def binary(program):
    """Calls the binary with `--json`."""

    def call(*arguments):
        return json.loads(subprocess.check_output([program, *map(str, arguments), "--json"]))

    return call
