import hashlib
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from apps import press, text
from laidline.errors import LaidlineError
from laidline.jobs import control
from laidline.jobs.tasks import Run, named
from laidline.methods import download
from laidline.methods.base import Windows, contrasts
from laidline.progress import silent
from laidline.workflows.measuring import spaces
from support import add, need_cnn, paper, sheets, write_files

WHOLE = b"the weights"
MODEL = download.Pretrained(
    repository="some/model",
    revision="0123456789" * 4,
    sha256_by_file={"weights": hashlib.sha256(WHOLE).hexdigest()},
)


class Hub:
    """Stands in for Hugging Face and its cache. Each download gives the next of `deliveries`."""

    def __init__(self, folder):
        self.file = folder / "weights"
        self.deliveries = []
        self.revisions = set()

    def cached(self, repository, name, revision):
        self.revisions.add(revision)
        return str(self.file) if self.file.exists() else None

    def download(self, repository, name, revision, force_download, tqdm_class):
        self.revisions.add(revision)
        if force_download or not self.file.exists():
            if not self.deliveries:
                raise OSError("no network")
            self.file.write_bytes(self.deliveries.pop(0))
        return str(self.file)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    stand_in = Hub(tmp_path)
    monkeypatch.setattr(download, "try_to_load_from_cache", stand_in.cached)
    monkeypatch.setattr(download, "hf_hub_download", stand_in.download)
    return stand_in


@pytest.mark.parametrize(
    ("cached", "deliveries"),
    [(WHOLE, []), (None, [WHOLE]), (WHOLE[:4], [WHOLE]), (None, [WHOLE[:4], WHOLE])],
    ids=["whole", "missing", "broken in the cache", "broken on the way"],
)
def test_the_pinned_files_are_fetched_only_when_missing_or_broken(hub, cached, deliveries):
    if cached:
        hub.file.write_bytes(cached)
    hub.deliveries = list(deliveries)
    folder = download.model_folder(MODEL, None, silent)
    assert (folder / "weights").read_bytes() == WHOLE
    assert hub.deliveries == []
    assert hub.revisions == {MODEL.revision}


@pytest.mark.parametrize(("deliveries", "cause"), [([], "offline"), ([b"a", b"bc"], "damaged")])
def test_a_failed_download_names_its_cause(hub, deliveries, cause):
    hub.deliveries = list(deliveries)
    with pytest.raises(LaidlineError, match=cause):
        download.model_folder(MODEL, None, silent)


def test_a_download_s_progress_never_runs_backwards(hub, monkeypatch):
    def received_and_written(repository, name, revision, force_download, tqdm_class):
        with XetDownloadProgressReporter(
            reconstruction_desc="", total=88_000_000, log_level=0, tqdm_class=tqdm_class
        ) as bars:
            for received_mb, written_mb in [(30, 0), (60, 10), (70, 65), (95, 88)]:
                report = SimpleNamespace(
                    total_bytes=88_000_000,
                    total_bytes_completed=written_mb * 10**6,
                    total_transfer_bytes_completed=received_mb * 10**6,
                    total_bytes_completion_rate=None,
                    total_transfer_bytes_completion_rate=None,
                )
                bars.update_progress(report)
            bars.transfer_bar.update(-50_000_000)  # as for a retry
        hub.file.write_bytes(WHOLE)
        return hub.file

    told = []
    monkeypatch.setattr(download, "hf_hub_download", received_and_written)
    download.model_folder(MODEL, None, lambda _, done, total: told.append((done, total)))
    assert told == [(done, 88) for done in (30, 30, 60, 65, 70, 88, 88, 88)]


def test_a_named_folder_is_checked_and_never_written(hub, tmp_path):
    hub.file.write_bytes(b"other weights")
    hub.deliveries = [WHOLE]
    with pytest.raises(LaidlineError, match="weights is missing or is another file"):
        download.model_folder(MODEL, str(tmp_path), silent)
    assert hub.file.read_bytes() == b"other weights"


def test_combined_is_taken_in_one_click_and_stands_a_label(ctx, page, cli, tmp_path, monkeypatch):
    need_cnn()
    add(ctx, sheets(tmp_path / "in", count=4, captures=2))

    def run_here(ctx, task, title, arguments):
        named(task)(Run(ctx, silent, tmp_path), **arguments)

    monkeypatch.setattr(control, "start", run_here)
    app = page("collections", tab="Settings")
    assert "88 MB" in text(app)

    def use(method):
        (box,) = [each for each in app.selectbox if each.label == "Search it with"]
        press(box.set_value(method).run(), "Use it")

    use("combined")
    assert "In 8 trial searches" in text(app)
    assert "came first 100.0% of the time with Thorough search (combined)" in text(app)

    space = spaces.space(ctx, "papers")
    assert space.choice.name == "combined"
    assert (contrasts(space.method, space.vectors) > 0).all()
    labelled = paper(1, 0).copy()
    labelled[8:40, 8:100] = 255
    vector = space.method.describe(Windows(labelled[None].astype(np.uint16) * 257))
    nearest = np.argsort(space.method.distances(vector, space.vectors)[0])[:2]
    assert [space.listing.samples[at].file for at in nearest] == ["p1-0.png", "p1-1.png"]

    assert cli("evaluate", "--group-by", "sheet", "-m", "cnn")[1][0]["p_at_1"] == 1
    use("relief")
    assert spaces.space(ctx, "papers").choice.name == "relief"


def test_without_known_groups_no_gain_is_claimed(ctx, page, tmp_path):
    add(ctx, write_files(tmp_path / "in", {f"{n}.png": paper(n) for n in range(3)}))
    app = page("collections", tab="Settings")
    assert "cannot be measured here" in text(app)
    assert "Measure its gain here" not in [button.label for button in app.button]
