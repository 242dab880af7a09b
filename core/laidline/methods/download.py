"""Find a pretrained model: in a folder that the user names, in the cache, or on Hugging Face."""

import io
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tqdm import tqdm

from laidline.errors import CancelledError, LaidlineError
from laidline.progress import Progress

FILES = ("config.json", "model.safetensors")


def model_folder(model: str, named_folder: str | None, progress: Progress) -> Path:
    if named_folder:
        if not all((Path(named_folder) / file).is_file() for file in FILES):
            raise LaidlineError(
                f"LAIDLINE_CNN must name a folder with {' and '.join(FILES)} of {model}."
            )
        return Path(named_folder)
    cached = [try_to_load_from_cache(model, file) for file in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[-1])).parent

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **settings: Any) -> None:
            super().__init__(total=settings.get("total"), file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            progress(f"Downloading {model}, MB", int(self.n // 1e6), int((self.total or 0) // 1e6))

    try:
        paths = [hf_hub_download(model, file, tqdm_class=Bar) for file in FILES]
    except CancelledError:
        raise
    except Exception as error:  # the hub's client has no common base for its failures
        raise LaidlineError(
            f"The cnn method needs {model}, which could not be downloaded. This computer may be "
            f"offline. Connect and try again, or put its {' and '.join(FILES)} in a folder and set "
            "LAIDLINE_CNN to that. The other methods need no download."
        ) from error
    return Path(paths[-1]).parent
