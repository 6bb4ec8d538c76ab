"""Selectors follow scikit-learn's conventions, and share model files with the binary."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from solvefolio import Scenario, Selector

NEW = pd.DataFrame({"noise": [0.5, 0.5], "size": [0.9, 0.1]}, index=["z", "a"])


@pytest.mark.parametrize("model", [None, DecisionTreeRegressor()])
def test_fit_predict_clone_and_pickle(model, features, runtimes):
    selector = Selector("regression", cutoff=100, model=model).fit(features, runtimes.iloc[::-1])
    assert selector.predict(NEW).tolist() == ["large", "small"]
    assert selector.predict([[0.1, 0.9]]).tolist() == ["small"]
    assert pickle.loads(pickle.dumps(selector)).plan(NEW).equals(selector.plan(NEW))
    assert selector.plan(NEW)["instance"].tolist() == ["z", "z", "a", "a"]
    with pytest.raises(ValueError, match="not fitted"):
        clone(selector).predict(NEW)


def test_the_score_is_the_negated_mean_loss(features, runtimes):
    selector = Selector("single-best", cutoff=100).fit(features, runtimes)
    assert selector.score(features, runtimes.iloc[::-1]) == pytest.approx(-runtimes["large"].mean())


def test_pipelines_and_grid_search_work_on_arrays(features, runtimes):
    pipeline = make_pipeline(
        StandardScaler(), Selector("regression", cutoff=100, model=DecisionTreeRegressor())
    )
    grid = {"selector__model__min_samples_leaf": [100, 1], "selector__keep": np.array([2])}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(
        features.to_numpy(), runtimes.to_numpy()
    )
    assert search.best_params_["selector__model__min_samples_leaf"] == 1


def test_a_missing_feature_is_named(scenario):
    with pytest.raises(ValueError, match="'size'"):
        Selector("knn").fit(scenario).predict(NEW[["noise"]])


def test_model_files_are_those_of_the_binary(scenario, folder, binary, tmp_path):
    binary("train", folder, "-o", tmp_path / "theirs")
    Selector().fit(Scenario.load(folder)).save(tmp_path / "ours")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
    loaded = Selector.load(tmp_path / "theirs")
    assert loaded.cutoff == scenario.cutoff
    assert loaded.plan(NEW).equals(Selector().fit(scenario).plan(NEW))
