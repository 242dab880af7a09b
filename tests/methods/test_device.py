"""No GPU is needed: a device's name stands in for it, and no tensor is put there."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
import torch

from apps import text
from laidline import device
from laidline.errors import LaidlineError
from laidline.jobs import child, control
from laidline.methods import tensors
from laidline.methods.base import Windows

SEVEN = Windows(np.arange(7, dtype=np.uint16)[:, None, None] * np.ones((64, 64), np.uint16))
ON_APPLES_GPU = RuntimeError("MPS backend out of memory (MPS allocated: 9.01 GB)")
NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"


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


@pytest.fixture
def cards(monkeypatch, tmp_path):
    """Gives whether each NVIDIA card works. At first there is one, which does not."""
    works = [False]

    def work(card):
        if not works[card.index or 0]:
            raise RuntimeError(f"{NO_KERNEL}\nCUDA kernel errors might be reported later")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", works.__len__)
    monkeypatch.setattr(device, "_work_a_little", work)
    monkeypatch.setattr(device, "user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(device, "_notices", {})
    for name in ("_gpus", "_fault_of"):
        monkeypatch.setattr(device, name, cache(getattr(device, name).__wrapped__))
    return works


def test_the_trial_passes_only_where_the_answer_is_right(monkeypatch):
    device._work_a_little(torch.device("cpu"))
    monkeypatch.setattr(torch.nn.functional, "conv2d", lambda *_: torch.zeros(6, 6))
    with pytest.raises(RuntimeError, match="wrong answer"):
        device._work_a_little(torch.device("cpu"))


def test_an_old_card_is_passed_over_and_that_is_said_once(cards, cli, caplog):
    assert device.best_device() == device.best_device() == torch.device("cpu")
    (said,) = caplog.messages
    assert "using the processor" in said and said.endswith(f"({NO_KERNEL}).")
    assert cli("device")[1]["note"] == said
    assert cli("device", "CPU")[1] == {
        "chosen": "cpu",
        "in_use": "cpu",
        "choices": ["auto", "cpu", "cuda"],
        "note": None,
    }


def test_the_first_card_that_works_is_used_unless_another_device_is_chosen(cards, cli, tmp_path):
    cards.extend([True, True])
    assert (str(device.best_device()), device.notice()) == ("cuda:1", None)
    for name, used in [("cuda:2", "cuda:2"), ("cuda", "cpu"), ("cpu", "cpu"), ("auto", "cuda:1")]:
        assert cli("device", name)[1]["in_use"] == used
    status, answer, _ = cli("device", "mps")
    assert (status, device.chosen()) == (1, "auto") and "cuda:2" in answer["error"]
    (tmp_path / "data" / "device").write_text("cuda:7")  # a card that has been taken out since
    assert str(device.best_device()) == "cpu" and "not found" in device.notice()


def test_a_job_says_that_it_used_the_processor(cards, ctx, monkeypatch):
    monkeypatch.setattr(control, "_spawn", lambda *_: None)
    monkeypatch.setattr(child, "named", lambda _: lambda run: [f"On {device.best_device()}."])
    child.run(ctx.workspace.root, control.start(ctx, "check", "Checking", {}))
    (job,) = control.every(ctx)
    assert job.message == "On cpu." and NO_KERNEL in job.details[0]


def test_the_owner_is_told_and_chooses_in_the_page(cards, page):
    app = page("team")
    assert not app.radio
    app.session_state["device"] = True
    assert NO_KERNEL in text(app.run())
    app.session_state["device"] = True
    app.radio[0].set_value("cpu").run()
    assert device.chosen() == "cpu" and "using **the processor**" in text(app)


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
