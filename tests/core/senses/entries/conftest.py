import pytest

import altered
import generated
from polyseme.model import Model


@pytest.fixture
def model(built_contents):
    """Its changes are never saved."""
    return Model(altered.in_memory(built_contents))


@pytest.fixture(scope="session")
def uses(built_model):
    return built_model.uses(generated.TWO_SENSES)
