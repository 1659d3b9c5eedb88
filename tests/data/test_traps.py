"""Small files that were once misread."""

import json

import pytest
from click.testing import CliRunner

from olsanim.cli import olsanim


def fit(path, *options):
    return CliRunner().invoke(olsanim, ["fit", str(path), *options, "--json"], catch_exceptions=False)


def test_each_trap_is_read_rightly_or_names_the_option_that_does_it(shared_data):
    folder = shared_data / "traps"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        result = fit(folder / name, *expected["options"])
        if result.exit_code and expected["may_ask"]:
            first_reading = result.stderr.split("Pass ")[1].split(" to ")[0].split(" if ")[0]
            result = fit(folder / name, *expected["options"], *first_reading.split())
        assert result.exit_code == 0, (name, result.stderr)
        report = json.loads(result.stdout)
        assert report["n"] == expected["n"], name
        if expected["coefficients"]:
            assert report["coefficients"] == pytest.approx(expected["coefficients"], rel=1e-9), name
