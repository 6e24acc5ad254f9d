from pathlib import Path

import pytest

import lexiplug


@pytest.fixture(scope="session")
def sample():
    return Path(__file__).parents[2] / "contrib" / "sample"


@pytest.fixture(scope="session")
def engine(sample):
    index = lexiplug.Index()
    index.add(lexiplug.read_documents(sample))
    return lexiplug.Engine(index, executor="numpy")


@pytest.fixture(scope="session")
def judgments(sample):
    return lexiplug.read_judgments(sample)
