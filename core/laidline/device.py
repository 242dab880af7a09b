"""Where the work is done: on which device, at what precision, and in how many threads.

PyTorch takes a second to import, so nothing here imports it before it is needed.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, RLock
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

if TYPE_CHECKING:
    import torch

_gpu_turn = RLock()
_one_thread_wanted = Event()


def best_device() -> "torch.device":
    """Return CUDA's GPU, Apple's, or else the CPU."""
    import torch

    if torch.cuda.is_available():
        return torch.device("cuda")
    if torch.backends.mps.is_available():
        return torch.device("mps")
    return torch.device("cpu")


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
    with _gpu_turn:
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
