"""A build hook that lets an editable install start from any folder.

Hatchling writes the checkout's path to a .pth file in UTF-8, and Python 3.11 reads that in the
locale's encoding. On Windows, a user named Müller then has no `laidline`. So `pyproject.toml` gives
Hatchling no packages to write there, and this writes the file in ASCII, with escapes.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EditableHook(BuildHookInterface):  # type: ignore[type-arg]
    """Puts the checkout on Python's path, in place of a copy of its packages."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Make the .pth file all that an editable wheel holds."""
        if version == "editable":
            folders = [str(Path(self.root, name)) for name in ("core", "dashboard")]
            self._drafts = TemporaryDirectory()
            draft = Path(self._drafts.name, "laidline.pth")
            draft.write_text(f"import sys; sys.path.extend({folders!a})\n", "ascii")
            build_data["force_include_editable"] = {str(draft): draft.name}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Remove the draft."""
        if version == "editable":
            self._drafts.cleanup()
