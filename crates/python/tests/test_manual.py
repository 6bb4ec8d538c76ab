"""The examples of the manual run as they are written."""

import re
from pathlib import Path

import pytest


@pytest.fixture
def follow(tmp_path, monkeypatch):
    def names_after(page):
        text = (Path(__file__).parents[3] / "docs" / page).read_text(encoding="utf-8")
        names = {}
        exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
        return names

    monkeypatch.chdir(tmp_path)
    return names_after


def test_the_reference(follow):
    names = follow("python.md")
    assert names["selector"].predict(names["new"]).tolist() == ["eager", "steady"]


def test_the_walkthrough(follow):
    assert "mine" in follow("walkthrough.md")["table"].to_string()
