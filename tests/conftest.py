import os
import socket
from ipaddress import ip_address

import pytest
from hypothesis import settings as hypothesis_settings

from tests.postgresql import running_postgresql
from tests.quick import SLOW_FOLDERS, is_slow
from tipline.assembly.archive import open_archive, open_search
from tipline.assembly.models import load_models
from tipline.core.storage.database import open_database
from tipline.settings import Settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's settings or installation, and none reaches past loopback."""
    for name in [name for name in os.environ if name.startswith("TIPLINE_") and name != "TIPLINE_CACHE"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TIPLINE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TIPLINE_OFFLINE", "true")
    monkeypatch.setenv("TIPLINE_STARTER", "false")
    monkeypatch.setenv("TIPLINE_CLIP_WEIGHTS", "off")
    monkeypatch.chdir(tmp_path)
    connect = socket.socket.connect

    def connect_on_loopback(self, address):
        if self.family != socket.AF_UNIX and address[0] != "localhost" and not ip_address(address[0]).is_loopback:
            pytest.fail(f"A test tried to reach {address[0]}")
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", connect_on_loopback)


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="give the `database` fixture PostgreSQL, not SQLite")
    parser.addoption("--messages", type=int, default=300, help="how many the fault test sends")
    parser.addoption("--quick", action="store_true", help="leave out tests that need a model, server or browser")


def pytest_ignore_collect(collection_path, config):
    # None, unlike False, leaves the choice to pytest's own rules.
    return (config.getoption("--quick") and collection_path in SLOW_FOLDERS) or None


@pytest.hookimpl(trylast=True)  # After syrupy has seen every test, or it would call their snapshots unused.
def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[test for test in items if is_slow(test)])
        items[:] = [test for test in items if not is_slow(test)]


@pytest.fixture(autouse=True)
def no_text_model_when_quick(request, monkeypatch):
    """Keeps the quick selection quick, by naming a test that loads a model behind its back."""
    if request.config.getoption("--quick"):
        advice = "A test that loads a text model must use the `models` fixture, so that --quick leaves it out"
        monkeypatch.setattr("tipline.core.models.network.Network.load", lambda _: pytest.fail(advice))


@pytest.fixture(scope="session")
def postgresql():
    with running_postgresql() as server:
        yield server


@pytest.fixture
async def database(tmp_path, request):
    url = f"sqlite:///{tmp_path}/records.db"
    if request.config.getoption("--postgresql"):
        url = await request.getfixturevalue("postgresql").new_database()
    async with open_database(url) as opened:
        yield opened


@pytest.fixture
def settings():
    loaded = Settings.load()
    loaded.home.mkdir(exist_ok=True)
    return loaded


@pytest.fixture(scope="session")
def models():
    return load_models(Settings.load())


@pytest.fixture
async def archive(settings, database, models):
    return await open_archive(settings, database, models)


@pytest.fixture
async def search(settings, archive):
    async with open_search(settings, archive) as opened:
        yield opened


@pytest.fixture
async def checker(settings, database, models):
    from tipline.assembly.checker import open_checker

    async with open_checker(settings, database, models) as opened:
        yield opened
