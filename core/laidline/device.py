"""Where the work is done: on which device, at what precision, and in how many threads.

PyTorch takes a second to import, so nothing here imports it before it is needed.
"""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Event, RLock
from typing import TYPE_CHECKING

from platformdirs import user_data_path
from threadpoolctl import threadpool_limits

from laidline.errors import LaidlineError

if TYPE_CHECKING:
    import torch

AUTO = "auto"
CPU = "cpu"

_gpu_turn = RLock()
_one_thread_wanted = Event()
_notices: dict[str, str] = {}
"""Why the processor has had to stand in, by the choice that could not be followed."""


@cache
def _gpus() -> dict[str, str]:
    """Return each GPU in a user's words, by PyTorch's name for it, whether or not it works."""
    import torch

    if torch.backends.mps.is_available():
        return {"mps": "Apple's graphics processor"}
    if not torch.cuda.is_available():
        return {}
    more = {f"cuda:{n}": f"graphics card {n + 1}" for n in range(1, torch.cuda.device_count())}
    return {"cuda": "graphics card 1" if more else "the graphics card", **more}


def choices() -> dict[str, str]:
    """Return what can be chosen on this computer, in a user's words, by its name."""
    automatic = "a graphics card if one works, or else the processor"
    return {AUTO: automatic, CPU: "the processor", **_gpus()}


def _choice_file() -> Path:
    """The choice is the computer's and no workspace's. Every process reads it here, jobs too."""
    return user_data_path("laidline", appauthor=False) / "device"


def chosen() -> str:
    """Return the name of what the user has chosen."""
    try:
        return _choice_file().read_text("ascii").strip() or AUTO
    except (OSError, UnicodeError):
        return AUTO


def choose(name: str) -> None:
    """Keep one of `choices` for all later work on this computer."""
    if name not in choices():
        raise LaidlineError(
            f'This computer has no device "{name}". Choose from: {", ".join(choices())}.'
        )
    file = _choice_file()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(name, "ascii")
    except OSError as error:
        raise LaidlineError(f"The choice cannot be kept in {file} ({error.strerror}).") from error


def _work_a_little(device: "torch.device") -> None:
    """Use each of the three libraries that the methods need, and wait for the answer."""
    import torch

    with turn_on(device):
        ones = torch.ones(1, 1, 8, 8, device=device)
        sums = torch.nn.functional.conv2d(ones, ones[..., :3, :3])
        if (sums @ sums).mean().round().item() != 6 * 9 * 9:
            raise RuntimeError("it gave a wrong answer")


@cache
def _fault_of(gpu: str) -> str | None:
    """Return why a GPU cannot be used. PyTorch offers even a card that it has no kernels for."""
    import torch

    if gpu not in _gpus():
        return "the chosen graphics card was not found"
    try:
        with warnings.catch_warnings(action="ignore"):  # a page of them, about an old card
            _work_a_little(torch.device(gpu))
    except Exception as error:  # drivers and builds fail in several classes
        said = str(error).strip().partition("\n")[0]
        return f"{_gpus()[gpu]} failed a small test ({said})"
    return None


def best_device() -> "torch.device":
    """Return the chosen device, by default the first GPU that works, or else the CPU."""
    import torch

    choice = chosen()
    if choice == CPU:
        return torch.device(CPU)
    faults = []
    for gpu in _gpus() if choice == AUTO else [choice]:
        fault = _fault_of(gpu)
        if fault is None:
            return torch.device(gpu)
        faults.append(fault)
    if faults and choice not in _notices:
        _notices[choice] = (
            f"Laidline is using the processor, which is slower, because {' and '.join(faults)}."
        )
        logging.getLogger(__name__).warning(_notices[choice])
    return torch.device(CPU)


def notice() -> str | None:
    """Return a sentence if this process has had to fall back on the CPU. It loads no PyTorch."""
    return _notices.get(chosen()) if _notices else None


def has_native_bf16(device: "torch.device") -> bool:
    """Say whether the hardware has bf16. Emulated, it is slower than float32."""
    import torch

    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


@contextmanager
def turn_on(device: "torch.device", *, allow_tf32: bool = False) -> Iterator[None]:
    """Hold a GPU for this thread. All work with tensors on a device goes inside this.

    Calls from two threads crash the process on Apple's GPU. On CUDA, the switch for TF32 is one
    for the whole process. It is off unless allowed, so that stored vectors agree between machines.
    """
    import torch

    if _one_thread_wanted.is_set():
        torch.set_num_threads(1)
    if device.type == "cpu":
        yield
        return
    with _gpu_turn, torch.cuda.device(device.index or -1):  # -1 leaves the first card current
        with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=allow_tf32):
            yield
        if device.type == "mps":
            torch.mps.synchronize()


def is_out_of_memory(error: RuntimeError) -> bool:
    """Say whether PyTorch failed for lack of memory. Only on CUDA has that an error of its own."""
    import torch

    phrases = ("out of memory", "invalid buffer size", "allocate memory", "not enough memory")
    said = str(error).lower()
    return isinstance(error, torch.OutOfMemoryError) or any(words in said for words in phrases)


def share_the_cores() -> None:
    """Keep the libraries' threads from stalling when other work holds a core.

    Call it first thing in a process: NumPy and PyTorch read these settings as they load. Their
    idle threads otherwise spin, and so starve the very thread that they wait for.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("KMP_BLOCKTIME", "0")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def one_thread() -> None:
    """Give each computation one thread, for a server, whose visitors are its parallelism."""
    share_the_cores()
    threadpool_limits(1, "blas")
    _one_thread_wanted.set()  # PyTorch may never be imported, so it is told when it is used


@contextmanager
def one_thread_each() -> Iterator[None]:
    """Give each computation one thread for a while, for a caller that brings its own threads."""
    with threadpool_limits(1):
        yield
