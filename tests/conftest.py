import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests never read or fill the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STYLEVOTE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent / "fixtures"


@pytest.fixture(scope="session")
def real():
    """The folder of other people's real data, which the project may not ship."""
    folder = os.environ.get("STYLEVOTE_TEST_DATA")
    if not folder or not (Path(folder) / "llmfao.parquet").exists():
        pytest.skip("set STYLEVOTE_TEST_DATA to the folder of real test data")
    return Path(folder)
