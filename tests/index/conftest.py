import pytest


@pytest.fixture
def tiny_segments(monkeypatch):
    """Every size is lowered, so that a few documents go through all the merging and spilling that millions would."""
    monkeypatch.setattr("lexiplug.index.intake.BATCH_CHARACTERS", 400)
    monkeypatch.setattr("lexiplug.index.merging.FAN_IN", 3)
    monkeypatch.setattr("lexiplug.index.merging.LARGE", 200)
    monkeypatch.setattr("lexiplug.index.ordering.SETTLED", 3)
    monkeypatch.setattr("lexiplug.index.storage.lists.TEXT_BLOCK", 64)
