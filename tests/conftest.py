import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public test collections."""
    if "LEXIPLUG_DATA" not in os.environ:
        pytest.skip("LEXIPLUG_DATA does not name a folder of test collections")
    return Path(os.environ["LEXIPLUG_DATA"]).resolve()
