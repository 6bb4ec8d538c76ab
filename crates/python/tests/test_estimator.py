"""Selectors follow scikit-learn's conventions, and share model files with the binary."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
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
    with pytest.raises(NotFittedError):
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


def test_it_knows_the_features_that_it_was_fitted_on(features, runtimes):
    selector = Selector("knn", cutoff=100).fit(features, runtimes)
    assert (selector.n_features_in_, selector.feature_names_in_.tolist()) == (2, ["size", "noise"])
    with pytest.raises(ValueError, match="X has 3 features"):
        selector.predict([[1, 2, 3]])
    assert not hasattr(selector.fit(features.to_numpy(), runtimes.to_numpy()), "feature_names_in_")


def test_rows_whose_pairing_is_in_doubt_are_refused(features, runtimes):
    shuffled = runtimes.sample(frac=1, random_state=0)
    pipeline = make_pipeline(StandardScaler(), Selector("knn", cutoff=100))
    with pytest.raises(ValueError, match="set_output"):
        pipeline.fit(features, shuffled)
    pipeline.set_output(transform="pandas").fit(features, shuffled)
    assert pipeline.predict(NEW[features.columns]).tolist() == ["large", "small"]

    numbered = runtimes.reset_index(drop=True).sample(frac=1, random_state=0)
    with pytest.raises(ValueError, match="different orders"):
        Selector("knn", cutoff=100).fit(features.reset_index(drop=True), numbered)


def test_explanations_are_those_of_the_binary(scenario, binary, tmp_path):
    selector = Selector().fit(scenario)
    selector.save(tmp_path / "model")
    NEW.rename_axis("instance").to_csv(tmp_path / "new.csv")
    expected = binary("predict", tmp_path / "model", tmp_path / "new.csv", "--explain", "--timeout", 50)
    assert selector.explain(NEW, timeout=50) == expected
    assert expected[0]["explanation"]["algorithms"][0]["algorithm"] == "large"
