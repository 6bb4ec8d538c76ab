"""Experiments give what the binary gives, and leave the interpreter responsive."""

import _thread
import html
import pickle
import threading
import time

import pandas as pd
import pytest

import solvefolio
from solvefolio import Selector


@pytest.mark.parametrize("name", [name for name in solvefolio.SELECTORS if name != "image"])
def test_evaluation_equals_that_of_the_binary(name, scenario, folder, binary, tmp_path):
    expected = binary("evaluate", folder, "--selector", name, "--plans", tmp_path / "plans.csv")
    result = solvefolio.evaluate(scenario, name)
    keys = ["instances", "sbs", "vbs", "score", "gap_closed", "solved", "speedup"]
    assert {key: getattr(result, key) for key in keys} == {key: expected[key] for key in keys}
    assert result.plans["name"].tolist() == pd.read_csv(tmp_path / "plans.csv")["name"].tolist()
    assert result.losses["selector"].mean() == pytest.approx(result.score)


def test_comparison_equals_that_of_the_binary(folder, binary):
    [expected] = binary("compare", folder, "--selectors", "knn,regression")["scenarios"]
    table = solvefolio.compare(folder, ["knn", "regression"])
    assert table["gap_low"].tolist() == [standing["gap"]["low"] for standing in expected["selectors"]]


def test_several_scenarios_get_a_mean(scenario):
    table = solvefolio.compare(
        [scenario, scenario], {"few": Selector("knn", neighbours=3), "one": "single-best"}
    )
    assert table.loc[("mean", "few"), "gap_closed"] > table.loc[("mean", "one"), "gap_closed"] == 0


def test_tuning_keeps_what_is_set(scenario):
    tuning = solvefolio.tune(scenario, Selector("knn", keep=2), trials=4)
    assert (tuning.trials, tuning.selector.selector, tuning.selector.keep) == (4, "knn", 2)
    assert (tuning.selector.get_params() == tuning.leader.get_params()) == (
        tuning.evidence >= tuning.evidence_needed or tuning.details["leader"] == tuning.details["start"]
    )
    assert solvefolio.evaluate(scenario, "knn", tune_trials=2).solved > 110


def test_a_report_is_written(scenario, tmp_path):
    verdict = solvefolio.report(scenario, tmp_path / "report.html")
    assert verdict.startswith("Selection pays")
    assert verdict in html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))


def test_sat_features_equal_those_of_the_binary(binary, tmp_path):
    formula = tmp_path / "formula.cnf"
    formula.write_text("p cnf 3 4\n1 2 0\n-1 3 0\n-2 -3 0\n1 -2 3 0\n")
    [expected] = binary("features", formula, "--steps", "base")["instances"]
    assert solvefolio.sat_features(formula, "base").iloc[0].to_dict() == expected["features"]


def test_another_thread_runs_meanwhile_and_ctrl_c_ends_the_wait(scenario):
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        solvefolio.tune(scenario, trials=10**9, threads=1)
    # The abandoned search winds down, and later calls are not disturbed.
    time.sleep(0.1)
    assert solvefolio.evaluate(scenario, "single-best").gap_closed == 0


def test_mistakes_are_explained(scenario):
    with pytest.raises(ValueError, match="did you mean 'regression'"):
        solvefolio.evaluate(scenario, "regresion")
    with pytest.raises(ValueError, match="did you mean 'neighbours'"):
        Selector("knn", neighbors=3)
    with pytest.raises(ValueError, match="does not read 'trees'"):
        solvefolio.evaluate(scenario, Selector("knn", trees=5))
    with pytest.raises(TypeError, match="'sedes'"):
        solvefolio.evaluate(scenario, sedes=3)
    with pytest.raises(ValueError, match="seeds: invalid type"):
        solvefolio.evaluate(scenario, seeds="many")
    with pytest.raises(ValueError, match="give solvable_only where it is made"):
        solvefolio.evaluate(scenario, solvable_only=True)


def test_a_protocol_takes_the_flags_of_the_binary(folder, binary, tmp_path):
    flags = [
        "--seed",
        3,
        "--seeds",
        2,
        "--par",
        2,
        "--exclude",
        "slow",
        "--folds",
        4,
        "--losses",
        tmp_path / "theirs.csv",
    ]
    expected = binary("evaluate", folder, "--selector", "knn", *flags)
    result = solvefolio.evaluate(
        folder, "knn", seed=3, seeds=2, par=2, exclude="slow", folds=4, losses=tmp_path / "ours.csv"
    )
    assert result.details == expected
    assert (tmp_path / "ours.csv").read_text() == (tmp_path / "theirs.csv").read_text()
    assert result.losses["selector"].mean() == pytest.approx(result.score)


def test_no_output_replaces_a_file_that_a_scenario_came_from(folder):
    scenario = solvefolio.Scenario.load(folder)
    copy = pickle.loads(pickle.dumps(scenario))
    runs = folder / "algorithm_runs.arff"
    before = runs.read_text()
    for job in [
        lambda: solvefolio.evaluate(scenario, "knn", plans=runs),
        lambda: solvefolio.evaluate(copy, "knn", test=scenario, losses=runs),
        lambda: solvefolio.compare(["demo", scenario], "knn", losses=runs),
        lambda: solvefolio.report(scenario, runs),
        lambda: solvefolio.train(scenario, runs),
    ]:
        with pytest.raises(ValueError, match="input"):
            job()
    assert runs.read_text() == before
