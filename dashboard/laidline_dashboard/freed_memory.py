"""Give the memory that the server has freed back to the system.

glibc keeps eight pools a core, and each stays near the most that it has ever held. As Streamlit's
short-lived threads wander among them, the server grows. It is too late here to limit the pools,
since DuckDB's threads have already opened them. Systems without glibc are left alone.
"""

import ctypes
import platform
import threading
import time

# The numbers by which glibc knows two of its settings.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3

_SPARE_BYTES_A_POOL = 2 * 2**20
_LARGEST_POOLED_BYTES = 32 * 2**20
"""This is glibc's most. If every array were fetched from the system, a search would be slower."""
_GIVE_BACK_EVERY_S = 3


def _give_back_the_gaps(libc: ctypes.CDLL) -> None:
    while True:
        time.sleep(_GIVE_BACK_EVERY_S)
        libc.malloc_trim(0)


def start_giving_back() -> None:
    """Have each pool give back its free end at once, and its gaps every few seconds."""
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES_A_POOL)
    libc.mallopt(_M_MMAP_THRESHOLD, _LARGEST_POOLED_BYTES)
    threading.Thread(target=_give_back_the_gaps, args=[libc], daemon=True).start()
