"""Where an unfinished training run keeps its state, so that it can go on after a kill."""

import hashlib
import json
import shutil

from laidline.store.files import Files


class Checkpoints:
    def __init__(self, files: Files, model: str) -> None:
        self.key = hashlib.sha256(model.casefold().encode()).hexdigest()[:24]
        self._files, self._folder = files, files.root / "training" / self.key

    def save(self, signature: str, state: bytes, curve: list[list[float]]) -> None:
        self._files.copy(state, self._folder / f"{signature}.pt")
        self._files.copy(json.dumps(curve).encode(), self._folder / "curve.json")

    def load(self, signature: str) -> bytes | None:
        """Only a run on the same data with the same settings has the same signature."""
        path = self._folder / f"{signature}.pt"
        return path.read_bytes() if path.exists() else None

    def curve(self) -> list[list[float]]:
        try:
            return list(json.loads((self._folder / "curve.json").read_bytes()))
        except FileNotFoundError:
            return []

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
