"""The examples of the manual run as they are written."""

import re
from pathlib import Path


def test_the_examples_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["selector"].predict(names["new"]).tolist() == ["eager", "steady"]
