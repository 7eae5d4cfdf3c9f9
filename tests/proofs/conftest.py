import gc

import pytest


@pytest.fixture(autouse=True, scope="module")
def earlier_objects_set_aside():
    """A step has a limit of time, which collecting all that other tests have loaded would eat into."""
    gc.freeze()
    yield
    gc.unfreeze()
