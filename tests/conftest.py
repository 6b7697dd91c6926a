from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and dictionaries beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the public corpora and dictionaries in ../shared")
    return SHARED
