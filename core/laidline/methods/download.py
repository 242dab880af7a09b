"""Find a pretrained model: in a folder that the user names, in the cache, or on Hugging Face."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tqdm import tqdm

from laidline.cache import derived
from laidline.errors import CancelledError, LaidlineError
from laidline.progress import Progress

FOLDER_VARIABLE = "LAIDLINE_CNN"
_MEGABYTE = 10**6


@dataclass(frozen=True, kw_only=True)
class Pretrained:
    """One revision of a published model. Another would give other vectors under the same key."""

    repository: str
    revision: str
    sha256_by_file: Mapping[str, str]

    @property
    def file_names(self) -> str:
        """The names of its files, in words."""
        return " and ".join(self.sha256_by_file)


@derived
def _sha256(path: Path, _size: int, _changed_ns: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_whole(path: Path, sha256: str) -> bool:
    try:
        status = path.stat()
        return _sha256(path, status.st_size, status.st_mtime_ns) == sha256
    except OSError:
        return False


def _named_folder(model: Pretrained, folder: Path) -> Path:
    for name, sha256 in model.sha256_by_file.items():
        if not _is_whole(folder / name, sha256):
            raise LaidlineError(
                f"{FOLDER_VARIABLE} must name a folder with the {model.file_names} of "
                f"{model.repository}, revision {model.revision[:7]}. In {folder}, {name} is "
                "missing or is another file. Download it again."
            )
    return folder


def _reporting_bar(stage: str, progress: Progress) -> Any:
    """Return a class of progress bar that prints nothing, and tells `progress` instead.

    For one file the hub keeps a bar of the bytes received and another of those written. It raises
    their totals as it goes, and winds them back to retry. So only the furthest point is told,
    against the size that was first given.
    """
    furthest_mb = 0

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())
            self._size_mb = (total or 0) // _MEGABYTE

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest_mb
            super().update(n)
            furthest_mb = max(furthest_mb, min(int(self.n) // _MEGABYTE, self._size_mb))
            if self._size_mb:  # a tiny file would show as finished before the large one begins
                progress(stage, furthest_mb, self._size_mb)

    return Bar


def _download(model: Pretrained, name: str, progress: Progress, *, afresh: bool) -> Path:
    stage = f"Downloading {model.repository}{' again' if afresh else ''}, MB"
    try:
        path = hf_hub_download(
            model.repository,
            name,
            revision=model.revision,
            force_download=afresh,
            tqdm_class=_reporting_bar(stage, progress),
        )
    except CancelledError:
        raise
    except Exception as error:  # the hub's client has no common base for its failures
        raise LaidlineError(
            f"The cnn and combined methods need {model.repository}, which could not be "
            "downloaded. This computer may be offline. Connect and try again, or put its "
            f"{model.file_names} in a folder and set {FOLDER_VARIABLE} to that. The other methods "
            "need no download."
        ) from error
    return Path(path)


def _whole_file(model: Pretrained, name: str, progress: Progress) -> Path:
    sha256 = model.sha256_by_file[name]
    cached = try_to_load_from_cache(model.repository, name, revision=model.revision)
    if isinstance(cached, str):
        path = Path(cached)
    else:
        path = _download(model, name, progress, afresh=False)
    if not _is_whole(path, sha256):
        path = _download(model, name, progress, afresh=True)
    if not _is_whole(path, sha256):
        raise LaidlineError(
            f"The download of {model.repository} arrived damaged. Try again later, or on another "
            "network."
        )
    return path


def model_folder(model: Pretrained, named_folder: str | None, progress: Progress) -> Path:
    """Return a folder that holds the model's files, checked by their hashes.

    A file that is missing from the cache, or is damaged there, is downloaded. A folder that the
    user has named is never written to.
    """
    if named_folder:
        return _named_folder(model, Path(named_folder))
    paths = [_whole_file(model, name, progress) for name in model.sha256_by_file]
    return paths[0].parent
