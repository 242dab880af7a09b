"""Judgements come in from files, and go out again with the same numbers."""

import io

import numpy as np
import openpyxl
import pytest
from scipy.io import loadmat, savemat

from laidline.analysis.judged import Opinions
from laidline.domain.judgements import Task
from laidline.errors import LaidlineError
from laidline.tables.judgement_rows import rows_of
from laidline.tables.labels import match_labels
from laidline.tables.matrix import read_matrix
from laidline.tables.write import csv_bytes, xlsx_bytes
from laidline.workflows.collections import deletion
from laidline.workflows.measuring import spaces
from laidline.workflows.teach import judgements, pooled_answers
from support import add_catalogue, shared


def mat(compressed=False, **arrays):
    file = io.BytesIO()
    savemat(file, arrays, do_compression=compressed)
    return file.getvalue()


def read(ctx, data, kind, **more):
    data = data.encode() if isinstance(data, str) else data
    return judgements.read(ctx.listing("papers"), "file", data, kind, "judge", **more)


def expert_side(ctx, data, kind, **more):
    """Gives how unlike the first three samples are, as the file has it."""
    judgements.keep(ctx, "papers", "theirs", read(ctx, data, kind, **more))
    said = judgements.load(ctx, "papers", "theirs")
    places = match_labels(ctx.listing("papers"), judgements.labels_of(said)).positions
    return 1 - Opinions(said, places, 3).pooled()[np.triu_indices(3, 1)]


SCRAMBLED = [
    ["", "p0-1", "P0-2.PNG", "p0-0"],
    ["p0-2.png", "", 1, 0.25],
    ["p0-0", 0.75, 0.25, 1],
    ["p0-1", 1, "", 0.75],
]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (csv_bytes(SCRAMBLED), "similarity"),
        (xlsx_bytes([["What I see"], [], *SCRAMBLED]), "similarity"),
        ("p0-2;p0-1;p0-0\n1;NA;0,25\n;1;0,75\n;;1", "similarity"),
        ("p0-0,0\np0-1,0.25,0\np0-2,0.75,,0", "distance"),
        (
            '"p0-0" "p0-1" "p0-2"\np0-0 0 .25 .75\np0-1 .25 0 -\np0-2 .75 - 0'.replace(" ", "\t"),
            "distance",
        ),
        (
            mat(
                D=[[0, np.nan, 0.75], [np.nan, 0, 0.25], [0.75, 0.25, 0]],
                fnames=np.array(["p0-2.png", "p0-1.png", "p0-0.png"], object),
            ),
            "distance",
        ),
        ("first,second,Similarity\np0-1,p0-0,0.75\np0-0,p0-2,0.25\np0-1,p0-2,", "pairs"),
    ],
    ids=range(7),
)
def test_every_form_gives_the_same_matrix_with_the_unjudged_blank(full, data, kind):
    assert expert_side(full, data, kind) == pytest.approx([0.25, 0.75, np.nan], nan_ok=True)


def test_more_names_the_column_called_a_wherever_that_stands(full):
    (said,) = read(full, "more,B,attribute,A\na,p0-1,bumpy,p0-0", "pairs").judgements
    assert (said.a, said.b, said.value) == ("p0-0", "p0-1", 1)


def test_piles_of_several_judges(full):
    assert expert_side(full, "id,Ann,Bo\np0-0,1,x\np0-1,1,y\np0-2,2,", "groups").tolist() == [
        0.5,
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("data", "kind", "cause"),
    [
        ("a,b,score\np0-0,p0-1,3", "pairs", "alike or apart"),
        (",p0-0,p0-1\np0-0,1,much\np0-1,0,1", "similarity", 'row 2: "much"'),
        (",p0-0,p0-1\np0-0,1,0\np0-2,0,1", "similarity", "labels a row but no column"),
        (",x,y\nx,1,0\ny,0,1", "similarity", "not ids or files"),
        ("1,0\n0,1", "similarity", "no labels and 2 rows"),
        (",p0-0,p0-1\np0-0,0,1\np0-1,1,0\np0-2,1,1", "distance", "not square"),
        (csv_bytes(SCRAMBLED), "distance", "similarities, not distances"),
        (",p0-0,p0-1\np0-0,0,0.4\np0-1,0.4,0", "similarity", "distances, not similarities"),
        ("a,b,similarity\np0-0,p0-0,0\np0-0,p0-1,3", "pairs", "distances, not similarities"),
        ("distance,p0-0,p0-1\np0-0,,4\np0-1,4,", "similarity", "the header says distance"),
        ("id,pile\np0-0,1\np0-1,1\np0-0,2", "groups", "row 4"),
        ("judge,id,pile\nAnn,p0-0,1\nAnn,p0-1,1\nann,p0-0,2", "groups", "another pile of Ann"),
        (b"MATLAB 5.0 cut", "distance", "cannot be read"),
    ],
    ids=range(13),
)
def test_what_is_unclear_is_refused_with_its_cause(full, data, kind, cause):
    with pytest.raises(LaidlineError, match=cause):
        read(full, data, kind)


def test_a_judge_or_a_pile_is_one_however_typed_and_an_answer_needs_its_sample(full):
    piles = "id,judge,pile\np0-0,Ann,rough\np0-1,ann.,\uff32ough."
    said = read(full, piles, "groups").judgements
    assert {(each.judge, each.attribute) for each in said} == {("Ann", "rough")}
    nameless = {
        "groups": "id,pile\n,rough",
        "ratings": "id,gloss\n,2",
        "pairs": "a,b,distance\np0-0,,2",
    }
    for kind, data in nameless.items():
        with pytest.raises(LaidlineError, match="row 2 names no sample"):
            read(full, data, kind)


def test_an_unlabelled_matrix_needs_its_order_confirmed(cli, full, tmp_path):
    np.savetxt(tmp_path / "m.csv", np.abs(np.arange(18)[:, None] - np.arange(18)), delimiter=",")
    command = ("judgements", "import", tmp_path / "m.csv", "--name", "m", "--kind", "distance")
    status, _, messages = cli(*command)
    assert status == 1 and "p0-0, p0-1" in messages and not judgements.assessments(full, "papers")
    assert cli(*command, "--catalogue-order")[1]["shape"] == [18, 18]


def test_pertex_reads_as_334_by_334(cli, ctx):
    add_catalogue(ctx, "id\n" + "\n".join(map(str, range(334, 0, -1))))
    _, found, _ = cli(
        "judgements",
        "import",
        shared("judgements/pertex-similarity.csv"),
        "--name",
        "p",
        "--kind",
        "similarity",
    )
    assert (found["shape"], found["matched"], found["judgements"]) == (
        [334, 334],
        334,
        334 * 333 // 2,
    )
    assert judgements.load(ctx, "papers", "p")[0][2:6] == ("1", "2", "", 0.56649)


@pytest.mark.parametrize(
    ("text", "kind", "task"),
    [
        ("judge,id,pile\nA,p0-0,=x\nA,p0-1,=x\nB,p0-0,y", "groups", Task.PILE),
        ("judge,a,b,distance\nA,p0-0,p0-1,4", "pairs", Task.DISTANCE),
        ("a,b,attribute,more\np0-0,p0-1,bumpy,B\np0-0,p1-1,bumpy,same", "pairs", Task.MORE),
        ("file,name,rough,shiny\np0-0.png,x,-0.5,\np0-1.png,y,2,1", "ratings", Task.RATING),
    ],
)
def test_exports_import_again_and_the_bin_gives_judgements_back(full, text, kind, task):
    judgements.keep(full, "papers", "theirs", first := read(full, text, kind))
    judgements.delete(full, "papers", "theirs")
    assert not judgements.assessments(full, "papers")
    deletion.restore(full, deletion.binned(full)[0].key)
    exported = csv_bytes(rows_of(judgements.load(full, "papers", "theirs"), task))
    assert sorted(read(full, exported, kind).judgements) == sorted(first.judgements)


def test_a_pairs_distance_is_one_number_in_every_export(cli, full, six_sheets, tmp_path):
    for suffix in ("csv", "npz", "mat"):
        assert cli("distances", "--out", tmp_path / f"d.{suffix}")[0] == 0
    packed, matlab = np.load(tmp_path / "d.npz"), loadmat(tmp_path / "d.mat", simplify_cells=True)
    table = np.loadtxt(
        tmp_path / "d.csv", delimiter=",", skiprows=1, usecols=range(1, 19), encoding="utf-8"
    )
    assert (packed["D"] == matlab["D"]).all() and (table == matlab["D"]).all()
    assert (matlab["f"] == spaces.space(full, "papers").vectors).all()
    assert matlab["fnames"][1] == "p0-1.png"
    for match in cli("search", six_sheets / "p0-0.png")[1][0]["matches"]:
        assert match["distance"] == table[0, list(packed["ids"]).index(match["id"])]
    assert read(full, (tmp_path / "d.mat").read_bytes(), "distance").matched == 18
    with pytest.raises(LaidlineError, match="distances, not similarities"):
        read(full, (tmp_path / "d.mat").read_bytes(), "similarity")


@pytest.mark.parametrize("kind", ["distance", "similarity"])
def test_an_exported_matrix_has_the_experts_own_numbers_and_says_what_they_are(
    cli, full, tmp_path, kind
):
    given = read(full, ",p0-0,p0-1,p0-2\np0-0,,2,7\np0-1,,,4.5\np0-2,,,", kind)
    judgements.keep(full, "papers", "theirs", given)
    _, result, _ = cli("judgements", "export", "theirs", "--out", tmp_path / "out.csv")
    exported = (tmp_path / "out.csv").read_bytes()
    assert result["holds"] == kind and read_matrix(exported).corner.startswith(kind)
    assert read(full, exported, kind).judgements == given.judgements


def test_piles_are_exported_as_shares_and_simulated_ones_say_so(full):
    said = read(full, "id,Ann,Bo\np0-0,1,x\np0-1,1,y", "groups").judgements
    assert pooled_answers.matrix_rows(said, simulated=True) == [
        ["simulated similarity (high is alike)", "p0-0", "p0-1"],
        ["p0-0", 1.0, 0.5],
        ["p0-1", 0.5, 1.0],
    ]


def overwritten(data, at, new):
    return data[:at] + new + data[at + len(new) :]


LABELLED = {"D": 1 - np.eye(3), "fnames": np.array(["a", "b", "c"], object)}


@pytest.mark.parametrize(
    "damaged",
    [
        mat(**LABELLED)[:-30],
        overwritten(mat(compressed=True, **LABELLED), 140, bytes(10)),
        overwritten(mat(**LABELLED), 176, b"\xee"),
    ],
    ids=["cut short", "spoiled stream", "a type that crashes SciPy"],
)
def test_a_damaged_mat_file_gets_a_message(damaged):
    with pytest.raises(LaidlineError, match="It is damaged"):
        read_matrix(damaged)


def test_a_mat_file_without_one_matrix_says_so():
    with pytest.raises(LaidlineError, match="one square matrix"):
        read_matrix(mat(A=np.eye(2), B=np.eye(3)))


def test_a_workbook_opens_on_its_matrix_whose_ids_are_as_their_cells_show_them():
    book = openpyxl.Workbook()
    for line in ("Read me", "Judged in daylight.", "High is alike."):
        book.active.append([line])
    sheet = book.create_sheet("Scores")
    for row in ([None, 1, 2], [1, 1, 0.456], [2, 0.456, 1]):
        sheet.append(row)
    for cell in ("B1", "C1", "A2", "A3"):
        sheet[cell].number_format = '"P-"000'
    sheet["C2"].number_format = "0%"
    file = io.BytesIO()
    book.save(file)
    matrix = read_matrix(file.getvalue())
    assert matrix.labels == ["P-001", "P-002"]
    assert matrix.values.tolist() == [[1, 0.456], [0.456, 1]]


def test_judgements_come_back_from_the_bin_though_their_name_is_taken(full):
    judgements.keep(full, "papers", "Theirs", read(full, "id,pile\np0-0,1\np0-1,1", "groups"))
    judgements.delete(full, "papers", "theirs")
    judgements.keep(full, "papers", "theirs", read(full, "id,pile\np1-0,1\np1-1,1", "groups"))
    deletion.restore(full, deletion.binned(full)[0].key)
    assert judgements.load(full, "papers", "Theirs (2)")[0].a == "p0-0"
    assert judgements.load(full, "papers", "theirs")[0].a == "p1-0"
