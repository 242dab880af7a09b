import re
import shutil
import sys
import types

import typer

from laidline.cli.main import app
from laidline.methods import registry
from support import ROOT, paper, write_files


def code(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def commands(group, prefix="laidline"):
    for name, command in group.commands.items():
        yield from (
            commands(command, f"{prefix} {name}")
            if hasattr(command, "commands")
            else [(f"{prefix} {name}", command)]
        )


def test_every_command_and_option_is_in_the_manual():
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert name in manual
        for options in (p.opts for p in command.params if p.opts[0].startswith("-")):
            assert any(option in manual for option in options), (name, options)


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_notebook_examples_run(six_sheets, tmp_path, monkeypatch):
    shutil.copytree(six_sheets, tmp_path / "references")
    monkeypatch.chdir(write_files(tmp_path, {"print.png": paper(3, 9)}))
    names = {}
    for example in code("docs/notebooks.md"):
        exec(example, names)
    assert names["finding"].matches[0].fields["sheet"] == "s3"
    assert names["scores"].p_at_1 == 1 and names["distances"].shape == (18, 18)


def test_a_method_takes_one_file_and_one_line(cli, full, monkeypatch):
    file, line = code("CONTRIBUTING.md")
    monkeypatch.setitem(sys.modules, "laidline.methods.rows", module := types.ModuleType("rows"))
    exec(file, vars(module))
    for name, kind in eval(f"{{{line}}}", vars(registry)).items():
        monkeypatch.setitem(registry.KINDS, name, kind)
    (scores,) = cli("evaluate", "--group-by", "sheet", "-m", "rows")[1]
    assert scores["map"] > 2 * scores["chance"]["map"]
