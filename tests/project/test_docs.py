import re
import shutil
import sys
import types

import typer
from docx import Document

from apps import text
from laidline.cli import remedies as command_remedies
from laidline.cli.main import app
from laidline.errors import Remedy
from laidline.methods import registry
from laidline.reports import contents
from laidline_dashboard import pages
from laidline_dashboard import remedies as page_remedies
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


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!http)([^)]+)", page.read_text("utf-8")):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), (page.name, link)
            assert not anchor or anchor in anchors(target), (page.name, link)


def test_the_notebook_examples_run(six_sheets, tmp_path, monkeypatch):
    shutil.copytree(six_sheets, tmp_path / "references")
    monkeypatch.chdir(write_files(tmp_path, {"print.png": paper(3, 9)}))
    names = {}
    for example in code("docs/notebooks.md"):
        exec(example, names)
    assert names["finding"].matches[0].fields["sheet"] == "s3"
    assert names["scores"].p_at_1 == 1 and names["distances"].shape == (18, 18)


def test_a_method_takes_one_file_and_one_line(cli, full, monkeypatch):
    file, line = code("CONTRIBUTING.md")[:2]
    monkeypatch.setitem(sys.modules, "laidline.methods.rows", module := types.ModuleType("rows"))
    exec(file, vars(module))
    for name, kind in eval(f"{{{line}}}", vars(registry)).items():
        monkeypatch.setitem(registry.KINDS, name, kind)
    (scores,) = cli("evaluate", "--group-by", "sheet", "-m", "rows")[1]
    assert scores["map"] > 2 * scores["chance"]["map"]


def test_a_page_takes_one_file_and_one_entry(page, full, monkeypatch):
    file, line = code("CONTRIBUTING.md")[2:4]
    module = types.ModuleType("makers")
    exec(file, vars(module))
    monkeypatch.setitem(sys.modules, "laidline_dashboard.views.makers", module)
    for name, entry in eval(f"{{{line}}}", vars(pages)).items():
        monkeypatch.setitem(pages.PAGES, name, entry)
    assert "Maker A: 9 Maker B: 9" in text(page("makers", field="maker"))


def test_a_report_section_takes_one_function(cli, full, six_sheets, tmp_path, monkeypatch):
    names = {}
    exec(code("CONTRIBUTING.md")[4], names)
    monkeypatch.setattr(contents, "OBSERVATIONS", (*contents.OBSERVATIONS, names["runner_up"]))
    assert cli("report", six_sheets / "p2-0.png", "--out", tmp_path / "report.docx")[0] == 0
    paragraphs = [each.text for each in Document(tmp_path / "report.docx").paragraphs]
    assert [each for each in paragraphs if each.startswith("The next closest is p2-")]


def test_every_remedy_is_worded_and_no_page_or_workflow_names_an_option():
    assert set(command_remedies.WORDS) == set(page_remedies.WORDS) == set(Remedy)
    options = {
        option
        for _, command in commands(typer.main.get_command(app))
        for parameter in command.params
        for option in parameter.opts
        if option.startswith("--")
    }
    sources = [*ROOT.glob("core/**/*.py"), *ROOT.glob("dashboard/**/views/*.py")]
    sources += [*ROOT.glob("dashboard/**/widgets/*/*.py"), *ROOT.glob("dashboard/*/remedies.py")]
    for path in (path for path in sources if path.parent.name != "cli"):
        named = options & set(re.findall(r"--[a-z-]+", path.read_text("utf-8")))
        assert named <= {"--share"}, path  # sharing starts from a command, and Team says so
