"""Scenarios from frames, arrays and files."""

import pickle

import pandas as pd
import pytest

from solvefolio import Scenario


def test_wide_long_and_file_give_the_same_losses(scenario, runtimes, tmp_path):
    long = runtimes.rename_axis(index="instance", columns="solver").stack().rename("time")
    runtimes.to_csv(tmp_path / "runs.csv")
    for table in [long, long.reset_index(), runtimes.reset_index(names="instance"), tmp_path / "runs.csv"]:
        pd.testing.assert_frame_equal(Scenario(table, cutoff=100).losses, scenario.losses, check_exact=True)
    assert scenario.losses.loc[runtimes["small"] == 100, "small"].eq(1000).all()


def test_the_meaning_of_the_numbers_is_never_guessed(runtimes):
    with pytest.raises(ValueError, match="cutoff for runtimes, or maximize"):
        Scenario(runtimes)
    assert Scenario(runtimes, maximize=True).losses.loc["i0", "slow"] == -90


def test_an_instance_without_features_is_named(runtimes, features):
    with pytest.warns(UserWarning, match="'i3'"):
        assert Scenario(runtimes, features.drop("i3"), cutoff=100).features.loc["i3"].isna().all()


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        Scenario(tmp_path / "absent.csv", cutoff=1)


def test_a_scenario_survives_files_and_pickle(runtimes, features, tmp_path):
    scenario = Scenario(
        runtimes, features, cutoff=100, feature_costs=features["size"].rename("cost"), penalty=2
    )
    scenario.save(tmp_path / "aslib")
    for copy in [Scenario.load(tmp_path / "aslib", penalty=2), pickle.loads(pickle.dumps(scenario))]:
        for table in ["losses", "features", "feature_costs"]:
            pd.testing.assert_frame_equal(getattr(copy, table), getattr(scenario, table), check_exact=True)
