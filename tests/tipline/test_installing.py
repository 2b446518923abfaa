"""What pyproject.toml and compose.yaml promise an installer."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("package", "version", "lacks"),
    [
        ("aiohttp", "3.13.3", "encode_basic_auth"),
        ("av", "16.1.0", "index_entries"),
        ("av", "19.1.0", "metadata_errors"),
    ],
)
def test_a_release_that_lacks_what_we_call_is_not_allowed(package, version, lacks):
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    assert version not in next(one for one in listed if one.name == package).specifier


def test_a_relative_path_into_config_is_the_same_file_in_every_container():
    (working,) = re.findall(r"^WORKDIR (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"].values()
    assert {f"./config:{working}/config:ro" in one["volumes"] for one in services if "build" in one} == {True}
