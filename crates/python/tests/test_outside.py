"""Selectors and models from Python are scored by the same driver."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

from solvefolio import Scenario, Selector, evaluate


class Rule:
    def __init__(self, answer):
        self.answer = answer

    def fit(self, features, losses):
        assert not hasattr(self, "seen")
        assert features.index.equals(losses.index)
        self.seen = set(features.index)

    def predict(self, features):
        assert self.seen.isdisjoint(features.index)
        return [self.answer(size) for size in features["size"]]


def test_a_perfect_rule_loses_only_the_feature_costs(runtimes, features):
    scenario = Scenario(
        runtimes,
        features,
        cutoff=100,
        feature_costs=features[["size"]].assign(size=2.0).set_axis(["cost"], axis=1),
    )
    result = evaluate(scenario, Rule(lambda size: "small" if size < 0.5 else "large"))
    assert result.score == pytest.approx(result.vbs + 2)


def test_a_schedule_pays_for_its_failed_runs(scenario, features):
    result = evaluate(scenario, Rule(lambda _: [("small", 3), "large"]))
    assert result.score == pytest.approx(result.vbs + 3 * np.mean(features["size"] >= 0.5))


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (lambda _: "smal", ValueError, "did you mean 'small'"),
        (lambda _: [("small", -5), "large"], ValueError, "negative"),
        (lambda _: 0, TypeError, "names of algorithms"),
    ],
)
def test_faults_of_a_selector_reach_the_caller(scenario, answer, error, message):
    with pytest.raises(error, match=message):
        evaluate(scenario, Rule(answer))


@pytest.mark.parametrize(
    "selector",
    [
        Selector("regression", model=DecisionTreeRegressor()),
        Selector("regression", model=DecisionTreeRegressor(), pca=2),
        Selector("pairwise-regression", model=DecisionTreeRegressor()),
        Selector("pairwise-classification", model=make_pipeline(StandardScaler(), SVC())),
        Selector("pairwise-classification", model=KNeighborsClassifier()),
        Selector("multiclass", model=LogisticRegression(C=100)),
    ],
    ids=repr,
)
def test_any_estimator_serves_as_the_model(runtimes, features, selector):
    assert evaluate(Scenario(runtimes, features, cutoff=100, penalty=1), selector).gap_closed > 0.5


def test_the_seed_reaches_the_estimator(runtimes, features):
    scenario = Scenario(runtimes, features[["noise"]], cutoff=100)
    selector = Selector("regression", model=RandomForestRegressor(n_estimators=2))
    assert evaluate(scenario, selector, threads=1).score == evaluate(scenario, selector, threads=2).score


def test_a_classifier_cannot_predict_runtimes(scenario):
    with pytest.raises(TypeError, match="needs a regressor"):
        evaluate(scenario, Selector("regression", model=SVC()))


def test_a_subclass_is_asked_itself(scenario):
    class Stubborn(Selector):
        def predict(self, X):
            return ["slow"] * len(X)

    assert evaluate(scenario, Stubborn("single-best", cutoff=100)).score == 90


def test_a_test_scenario_is_planned_even_where_it_repeats_names(runtimes, features):
    class BySize:
        def fit(self, features, losses):
            pass

        def predict(self, features):
            return ["small" if size < 0.5 else "large" for size in features["size"]]

    mirrored = 1 - features
    result = evaluate(
        Scenario(runtimes, mirrored, cutoff=100), BySize(), test=Scenario(runtimes, features, cutoff=100)
    )
    assert result.score == pytest.approx(result.vbs)
