"""Compare the surface texture of historic papers."""

import os

# Read when PyTorch loads: an operation that Apple's GPU lacks then runs on the CPU.
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")
