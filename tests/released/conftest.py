import tarfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("released_files")


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    """Unpacks an archive into the working folder, which is not the one where it was made."""
    monkeypatch.chdir(tmp_path)

    def unpack_archive(name):
        archive = Path(__file__).parent / "0.1.0" / f"{name}.tar.xz"
        with tarfile.open(archive) as tar:
            tar.extraction_filter = getattr(tarfile, "data_filter", None)  # Since Python 3.12.
            tar.extractall()

    return unpack_archive
