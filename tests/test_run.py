"""`run`, against stand-ins for Python and the package manager that only note how they were called."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="run is a POSIX shell script")

STAND_INS = {
    "python3": """
case "$*" in
    "-m venv"*) mkdir -p "$4/bin" && cp "$0" "$4/bin/python" && echo venv >>"$LOG" ;;
    "-m pip install"*) echo noise && echo pip >>"$LOG" && [ -z "$PIP_FAILS" ] ;;
esac""",
    "cc": "",
    "pkg-config": '[ -z "$NO_CAIRO" ]',
    "id": "echo 0",
    "apt-get": 'echo "apt-$1" >>"$LOG"',
}


@pytest.fixture
def run(tmp_path):
    checkout, tools, log = tmp_path / "a checkout", tmp_path / "tools", tmp_path / "log"
    checkout.mkdir()
    tools.mkdir()
    shutil.copy(Path(__file__).resolve().parents[1] / "run", checkout)
    (checkout / "pyproject.toml").write_text("first")
    for name, script in STAND_INS.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)

    def call(*command, folder=checkout, **variables):
        log.write_text("")
        environment = {"PATH": f"{tools}:/usr/bin:/bin", "LOG": str(log), **variables}
        done = subprocess.run(
            [folder / "run", *command],
            cwd=tmp_path,
            env=environment,
            input="typed",
            capture_output=True,
            text=True,
        )
        return done, log.read_text().split()

    return call


def test_it_installs_once_and_leaves_input_and_output_to_the_command(run, tmp_path):
    done, steps = run("sh", "-c", 'cat; echo " $1"; pwd -P; command -v python; exit 3', "sh", "two words")
    assert steps == ["venv", "pip"]
    assert done.stdout == f"typed two words\n{tmp_path}\n{tmp_path}/a checkout/.venv/bin/python\n"
    assert done.returncode == 3
    done, steps = run("true")
    assert (steps, done.stderr) == ([], "")


def test_it_installs_again_after_a_change_a_failure_or_a_move(run, tmp_path):
    run("true")
    (tmp_path / "a checkout/pyproject.toml").write_text("second")
    done, steps = run("echo", "ran", PIP_FAILS="1")
    assert (steps, done.stdout, done.returncode) == (["pip"], "", 1)
    assert run("true")[1] == ["pip"]
    assert run("true", folder=(tmp_path / "a checkout").rename(tmp_path / "moved"))[1] == ["venv", "pip"]


def test_it_says_what_system_packages_it_installs(run):
    done, steps = run("true", NO_CAIRO="1")
    assert steps == ["apt-update", "apt-install", "venv", "pip"]
    assert "libcairo2-dev libpango1.0-dev" in done.stderr
