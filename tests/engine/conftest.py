import pytest

from gensim_jointlda.engine import layout


@pytest.fixture(params=["dense", "packed"])
def either_counts(request, monkeypatch):
    """Runs a test with each way to keep a document's counts."""
    monkeypatch.setattr(layout, "_packing_pays", lambda *_: request.param == "packed")
