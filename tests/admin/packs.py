"""Write packs, read what they hold, and make altered ones."""

import hashlib
import io
import json
import zipfile

from laidline.workflows.admin.packs import container, pack_choices, pack_writer


def pack(ctx, name="a.laidline", collection="papers", **wanted):
    path = ctx.workspace.root.parent / name
    with path.open("wb") as file:
        receipt = pack_writer.write(ctx, collection, file, pack_choices.Contents(**wanted))
    pack_writer.remember(ctx, collection, receipt)
    return path


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def signed(held, **manifest):
    """The bytes of a pack whose manifest is true to these files."""
    files = {name: content for name, content in held.items() if name != "manifest.json"}
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest = {
        "format": "laidline-pack",
        "version": container.VERSION,
        "files": hashes,
        **manifest,
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in {**files, "manifest.json": json.dumps(manifest)}.items():
            archive.writestr(name, content)
    return file.getvalue()
