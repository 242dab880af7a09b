import os
import subprocess
import sys

from support import need_cnn


def test_cnn_and_combined_find_the_sheets(cli, full):
    need_cnn()
    scores = cli("evaluate", "--group-by", "sheet", "-m", "cnn", "-m", "combined")[1]
    assert [score["p_at_1"] for score in scores] == [1, 1]


def test_offline_cnn_says_so(full, tmp_path):
    command = [
        sys.executable,
        "-m",
        "laidline.cli.main",
        "evaluate",
        "--group-by",
        "sheet",
        "-m",
        "cnn",
    ]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "none")}
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert done.returncode == 1 and "offline" in done.stderr and "Traceback" not in done.stderr
