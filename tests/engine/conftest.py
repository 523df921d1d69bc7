import pytest
from hypothesis import settings

import phrasebook as pb
from support.shared import data

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def walk():
    return pb.synthetic_take("walk", 50)[0]


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Not to be changed."""
    with pb.Library(tmp_path_factory.mktemp("sample") / "sample.phrasebook") as library:
        pb.add_sample(library)
        yield library


@pytest.fixture
def library(tmp_path):
    with pb.Library(tmp_path / "moves.phrasebook") as library:
        yield library


@pytest.fixture(scope="session")
def cmu(tmp_path_factory):
    """Not to be changed."""
    with pb.Library(tmp_path_factory.mktemp("cmu") / "cmu.phrasebook") as library:
        assert not library.add_folder(data("cmu")).failed
        library.train()
        yield library
