"""Each job gives the same through the binary, a Rust program and Python."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import solvefolio as sf

# Each solver guesses the number in a problem, and prints how far off it is.
GUESSERS = """
domain = "generic"
success = { quality = 'cost (\\S+)' }
features = { command = ["sed", "s/^/n=/"] }
solvers.low = { command = ["sh", "guess.sh", "{instance}", "2", "{args}"] }
solvers.high = { command = ["sh", "guess.sh", "{instance}", "7"] }
"""
GUESS = 'read -r n < "$1"; x=${3:-$2}; echo "cost $(( (x - n) * (x - n) ))"'

COMMANDS = {
    "check": "check scenario",
    "convert": "convert scenario -o tables",
    "evaluate": "evaluate scenario --selector sunny --seeds 2 --plans plans.json",
    "score": "score scenario --schedules plans.json",
    "compare": "compare scenario --selectors knn,default --par 2",
    "report": "report scenario --selectors knn",
    "tune": "tune scenario --selector knn --trials 4 -o tuned.toml",
    "train": "train scenario -o model",
    "predict": "predict model scenario --explain",
    "online": "online scenario",
    "init": "init --builtin",
    "collect": "collect guessers.toml problems -o collected",
    "train on collected": "train collected -o guessers.model",
    "run": "run guessers.model problems/1 --portfolio guessers.toml",
    "solve": "solve formula.cnf",
    "configure": "configure best space.pcs problems --portfolio guessers.toml --solver low --flag {value} "
    "--trials 4 --threads 1",
}
WRITTEN = ["tables/features.csv", "plans.json", "report.html", "tuned.toml", "model", "features.csv"]


def through_the_binary(program, example):
    results = {}
    for job, command in COMMANDS.items():
        done = subprocess.run([program, *command.split(), "--json"], stdout=subprocess.PIPE)
        results[job] = json.loads(done.stdout)
    subprocess.run(
        [program, "features", "problems", "--portfolio", "guessers.toml", "-o", "features.csv"], check=True
    )
    del results["train on collected"]
    return results | {"report": results["report"]["verdicts"]}


def through_rust(program, example):
    return dict(map(json.loads, subprocess.check_output([example]).splitlines()))


def through_python(program, example):
    results = {
        "check": sf.check("scenario"),
        "convert": sf.convert("scenario", output="tables"),
        "evaluate": sf.evaluate("scenario", "sunny", seeds=2, plans="plans.json").details,
        "score": sf.score("scenario", "plans.json"),
        "compare": sf.compare("scenario", ["knn", "default"], par=2).attrs["details"],
        "report": sf.report("scenario", "report.html", "knn").splitlines(),
        "tune": sf.tune("scenario", "knn", trials=4, output="tuned.toml").details,
        "train": sf.train("scenario", "model"),
        "predict": sf.predict("model", "scenario", explain=True),
        "online": sf.online("scenario"),
        "init": sf.init(builtin=True),
        "collect": sf.collect("guessers.toml", "problems", "collected"),
        "solve": sf.solve("formula.cnf"),
        "configure": sf.configure.best(
            "space.pcs",
            "problems",
            portfolio="guessers.toml",
            solver="low",
            flag="{value}",
            trials=4,
            threads=1,
        ),
    }
    assert sf.features("problems", portfolio="guessers.toml", output="features.csv").loc["1", "n"] == 7
    sf.train("collected", "guessers.model")
    return results | {"run": sf.run("guessers.model", "problems/1", portfolio="guessers.toml")}


def write_inputs(folder):
    (folder / "problems").mkdir()
    for number in range(12):
        (folder / "problems" / str(number)).write_text(f"{2 + number % 2 * 5}\n")
    (folder / "guessers.toml").write_text(GUESSERS)
    (folder / "guess.sh").write_text(GUESS)
    (folder / "space.pcs").write_text("x integer [0, 9] [0]\n")
    (folder / "formula.cnf").write_text("p cnf 3 4\n1 2 0\n-1 2 0\n-2 3 0\n-1 -3 0\n")


def without_clock(results):
    """Leaves out what depends on how long real programs took."""
    return results | {
        "run": [results["run"][key] for key in ["solver", "solved", "quality", "output"]],
        "solve": [results["solve"][key] for key in ["answer", "model", "verified"]],
    }


def test_each_job_gives_the_same_through_the_binary_rust_and_python(program, folder, tmp_path, monkeypatch):
    example = program.parent / "examples/every_job"
    outcomes = []
    for way in [through_the_binary, through_rust, through_python]:
        place = tmp_path / way.__name__
        shutil.copytree(folder, place / "scenario")
        write_inputs(place)
        monkeypatch.chdir(place)
        outcomes.append(
            without_clock(way(program, example)) | {name: Path(name).read_bytes() for name in WRITTEN}
        )
    binary, rust, python = outcomes
    assert binary["run"] == ["high", True, 0, "cost 0\n"]
    assert binary["solve"] == ["SATISFIABLE", [-1, 2, 3], True]
    for name, expected in binary.items():
        assert rust[name] == expected, name
        assert python[name] == expected, name


def test_built_in_solvers_run_without_the_binary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    write_inputs(tmp_path)
    Path("own.toml").write_text('[solvers.builtin-cadical]\n[features]\nsteps = ["bytes"]\n')
    sf.collect("own.toml", "formula.cnf", "collected")
    assert sf.Scenario.load("collected").losses.iloc[0, 0] < 60


def test_the_package_is_also_the_command(binary, tmp_path):
    write_inputs(tmp_path)
    command = [sys.executable, "-m", "solvefolio"]
    solved = subprocess.run([*command, "solve", tmp_path / "formula.cnf"], capture_output=True, text=True)
    assert solved.returncode == 10
    assert "s SATISFIABLE" in solved.stdout
    assert json.loads(subprocess.check_output([*command, "check", "demo", "--json"])) == binary(
        "check", "demo"
    )


def test_ctrl_c_ends_the_solvers_before_it_is_raised(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs(tmp_path)
    script = f"echo $$ > pid; kill -INT {os.getpid()}; exec sleep 600"
    Path("slow.toml").write_text(f"domain = 'generic'\nsolvers.slow.command = ['sh', '-c', '{script}']\n")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        sf.collect("slow.toml", "problems/1", "collected", cutoff=600, threads=1)
    signal.signal(signal.SIGINT, previous)
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_solvers_start_while_numpy_keeps_threads(tmp_path):
    write_inputs(tmp_path)
    script = """
import numpy, scipy.linalg, solvefolio
square = numpy.ones((300, 300))
for attempt in range(10):
    scipy.linalg.blas.dgemm(1, square @ square, square)
    solvefolio.collect("guessers.toml", "problems", f"collected-{attempt}", threads=2)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=600)
