import pytest

from gensim_jointlda.engine import counts, rows


@pytest.fixture(params=["dense", "packed"])
def either_counts(request, monkeypatch):
    """Runs a test with each way to keep counts: dense rows, or lists for the documents and the rare concepts."""
    monkeypatch.setattr(counts, "LISTED_FROM_WIDTH", 0 if request.param == "packed" else 1 << 20)
    monkeypatch.setattr(rows, "_packing_pays", lambda *_: request.param == "packed")
