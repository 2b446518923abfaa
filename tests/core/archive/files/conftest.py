import json
from contextlib import closing
from types import SimpleNamespace

import pytest

from tipline.core.archive.files.columns import NO_MAPPING
from tipline.core.archive.files.ingestion import Ingestion
from tipline.core.archive.files.row_entries import EntryMaker
from tipline.core.archive.ratings import Ratings
from tipline.core.data_files import shipped
from tipline.core.domain.entries import FactCheck
from tipline.core.web.credibility import Credibility


@pytest.fixture(scope="session")
def maker():
    return EntryMaker(Ratings.read([shipped("tipline.core.archive", "ratings.toml")]), Credibility())


@pytest.fixture(scope="session")
def read(maker, tmp_path_factory):
    """Saves bytes, text or a list of rows under a name, and reads the file as `tipline ingest` does."""
    folder = tmp_path_factory.mktemp("files")

    def read(content, name="checks.jsonl", kind=FactCheck, order=None, mapping=NO_MAPPING):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path, said = folder / name, []
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with closing(Ingestion(maker, said.append)) as intake:
            intake.read(path, kind, order, mapping)
            return SimpleNamespace(
                entries=list(intake.entries()),
                said="\n".join(said).replace(str(path), "FILE"),
                failed=bool(intake.failed_files),
                unmapped=intake.unmapped,
                folder=folder,
            )

    return read
