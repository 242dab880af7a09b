"""No GPU is needed: a device's name stands in for it, and no tensor is put there."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from laidline import device
from laidline.errors import LaidlineError
from laidline.methods import tensors
from laidline.methods.base import Windows

SEVEN = Windows(np.arange(7, dtype=np.uint16)[:, None, None] * np.ones((64, 64), np.uint16))
ON_APPLES_GPU = RuntimeError("MPS backend out of memory (MPS allocated: 9.01 GB)")


def first_pixels(batch):
    return torch.from_numpy(batch.pixels[:, 0, :1].astype(np.float32))


@pytest.fixture(autouse=True)
def _no_real_gpu(monkeypatch):
    monkeypatch.setattr(torch.mps, "synchronize", lambda: None)


@pytest.mark.parametrize("error", [torch.OutOfMemoryError(), ON_APPLES_GPU])
def test_lack_of_memory_lowers_the_batch(error):
    def describe(batch):
        if len(batch) > 2:
            raise error
        return first_pixels(batch)

    found = tensors.in_batches(describe, SEVEN, torch.device("mps"), cpu_batch=1)
    assert found[:, 0].tolist() == list(range(7))


@pytest.mark.parametrize(
    ("error", "shown"), [(ON_APPLES_GPU, LaidlineError), (RuntimeError("a fault"), RuntimeError)]
)
def test_only_lack_of_memory_is_explained_as_such(error, shown):
    def describe(batch):
        raise error

    with pytest.raises(shown):
        tensors.in_batches(describe, SEVEN, torch.device("mps"), cpu_batch=1)


@pytest.mark.parametrize("name", ["mps", "cuda"])
def test_one_thread_at_a_time_has_the_gpu_and_its_tf32_switch(name):
    before = torch.backends.cudnn.allow_tf32
    entered = threading.Event()

    def train():
        with device.turn_on(torch.device(name), allow_tf32=True):
            entered.set()
            return torch.backends.cudnn.allow_tf32

    with ThreadPoolExecutor(1) as pool:
        with device.turn_on(torch.device(name)):
            training = pool.submit(train)
            assert not entered.wait(0.1)
            assert not torch.backends.cudnn.allow_tf32
        assert training.result()
    assert torch.backends.cudnn.allow_tf32 == before


def test_a_default_search_never_imports_pytorch(full, six_sheets):
    script = (
        "import sys; from laidline.cli.main import app;"
        "app(['search', sys.argv[1]], standalone_mode=False);"
        "sys.exit('torch' in sys.modules)"
    )
    command = [sys.executable, "-c", script, str(six_sheets / "p0-0.png")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "3 references: Maker A, 1900" in done.stdout, done.stderr
    assert done.returncode == 0
