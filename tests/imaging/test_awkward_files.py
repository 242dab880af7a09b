from support import paper, shared, write_files


def test_the_awkward_files(cli, tmp_path):
    awkward = shared("awkward")
    others = write_files(
        tmp_path / "in", {f"{n}.png": paper(n, shape=(256, 256)) for n in range(12)}
    )
    status, added, _ = cli("add", awkward / "same" / "reference.png", others, awkward / "refuse")
    assert (status, added["added"]) == (1, 13)
    assert {each["file"] for each in added["refused"]} == {
        p.name for p in (awkward / "refuse").iterdir()
    }
    status, answers, _ = cli("search", *(awkward / "same").iterdir())
    assert status == 0
    for first, second, *_ in (answer["matches"] for answer in answers):
        assert first["file"] == "reference.png" and first["distance"] < second["distance"] / 4


def test_the_files_as_they_are_saved(cli, tmp_path):
    images = shared("saved") / "images"
    others = write_files(
        tmp_path / "in", {f"{n}.png": paper(n, shape=(256, 256)) for n in range(12)}
    )
    cli("add", images / "reference.png", others)
    files = list(images.iterdir())
    status, answers, _ = cli("search", *files)
    assert (status, len(answers)) == (0, len(files))
    for first, second, *_ in (answer["matches"] for answer in answers):
        assert first["file"] == "reference.png" and first["distance"] < second["distance"] / 4
