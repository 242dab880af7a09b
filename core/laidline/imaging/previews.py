"""A small colour picture of an attachment. Nothing of the file itself ever reaches a page."""

import io

from PIL import Image, ImageOps

SIDE_PX = 480
_KINDS = ("JPEG", "PNG", "TIFF", "WEBP")
_MOST_PIXELS = 60_000_000


def preview(content: bytes) -> bytes:
    """Return a JPEG that is drawn afresh, or nothing if the file is no ordinary picture."""
    try:
        with Image.open(io.BytesIO(content), formats=_KINDS) as image:
            if image.width * image.height > _MOST_PIXELS or image.mode.startswith(("I", "F")):
                return b""
            image.thumbnail((SIDE_PX, SIDE_PX))
            upright = ImageOps.exif_transpose(image).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return b""
    file = io.BytesIO()
    upright.save(file, "JPEG", quality=85, comment=b"")
    return file.getvalue()
