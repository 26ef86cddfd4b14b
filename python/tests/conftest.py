import pytest

import sprague


@pytest.fixture
def s():
    return sprague.Session()
