import pytest
from thinc.api import fix_random_seed

import smoke_data
import vivalex


@pytest.fixture(scope="session")
def bundled():
    return vivalex.load()


@pytest.fixture(scope="session")
def toy_backbone(tmp_path_factory):
    torch = pytest.importorskip("torch", reason="the train extra is not installed")
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("backbone")
    smoke_data.write_backbone(folder)
    return folder


@pytest.fixture
def toy_encoder(toy_backbone):
    """The config of a tiny random encoder."""
    fix_random_seed(0)
    return {
        "@architectures": "vivalex.TransformerEncoder.v1",
        "name": str(toy_backbone),
        "transformer_config": {},
        "freeze_embeddings": False,
        "bfloat16": False,
    }
