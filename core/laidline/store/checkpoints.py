"""Where an unfinished training run keeps its state, so that it can go on after a kill."""

import hashlib
import json
import shutil

from laidline.store.files import Files


class Checkpoints:
    """The folder of one model's unfinished run."""

    def __init__(self, files: Files, model: str) -> None:
        self.key = hashlib.sha256(model.casefold().encode()).hexdigest()[:24]
        self._files = files
        self._folder = files.root / "training" / self.key

    def save(self, signature: str, state: bytes, curve: list[list[float]]) -> None:
        """Keep the trainer's state, and the curve of its checks so far."""
        self._files.copy(state, self._folder / f"{signature}.pt")
        self._files.copy(json.dumps(curve).encode(), self._folder / "curve.json")

    def load(self, signature: str) -> bytes | None:
        """Return the kept state, if it is of a run on the same data with the same settings."""
        path = self._folder / f"{signature}.pt"
        return path.read_bytes() if path.exists() else None

    def curve(self) -> list[list[float]]:
        """Return the curve that was last kept, or an empty one."""
        try:
            return list(json.loads((self._folder / "curve.json").read_bytes()))
        except FileNotFoundError:
            return []

    def clear(self) -> None:
        """Forget the run."""
        shutil.rmtree(self._folder, ignore_errors=True)
