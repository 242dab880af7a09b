"""From judging with the keyboard to sorting by what was learned."""

import re
from itertools import combinations

import numpy as np
from playwright.sync_api import expect

from laidline.domain.judgements import Judgement, Task
from laidline.workflows.teach import team_answers
from serving import choose, settled, titles
from support import add, paper, sheets, write_files


def test_judge_learn_import_and_sort_by_the_learned_attribute(ctx, site, tab, tmp_path):
    add(ctx, sheets(tmp_path / "in", 12, 1))
    samples = ctx.listing("papers").samples
    bumpy = [np.diff(paper(n).astype(float), axis=0).std() for n in range(12)]
    of_key = {sample.key: bumpy[int(sample.record[1:-2])] for sample in samples}
    earlier = [
        Judgement("B", Task.MORE, a.file, b.file, "bumpy", np.sign(of_key[a.key] - of_key[b.key]))
        for a, b in list(combinations(samples, 2))[::2]
    ]
    team_answers.answer(ctx, "papers", earlier)

    page = tab(site + "judge")
    settled(page).get_by_label("Your name").fill("Simulated judge")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="A new pile").click()
    page.locator('[class*="st-key-open-pile"] img').click(force=True)  # its button lies over it
    page.get_by_text("Pile 1 (2)").wait_for()
    page.get_by_text("Which is more").click()
    page.get_by_text("You have given 0").click()
    for count in (1, 2, 3):
        expect(page.locator(".card img")).to_have_count(2)
        sources = [img.get_attribute("src") for img in settled(page).locator(".card img").all()]
        left, right = (of_key[int(source.split("/")[2])] for source in sources)
        page.keyboard.press("ArrowLeft" if left > right else "ArrowRight")
        page.get_by_text(f"You have given {count} answer").wait_for()
    settled(page).keyboard.press("u")
    page.get_by_text("Undid calling the").wait_for()
    given = team_answers.answers(ctx, "papers")[len(earlier) + 2 :]
    of_file = {sample.file: of_key[sample.key] for sample in samples}
    assert [said.value for said in given] == [np.sign(of_file[j.a] - of_file[j.b]) for j in given]
    assert len(given) == 2 and "p0-0" not in page.inner_text("body")

    page.get_by_text("Learn from the answers").click()
    page.get_by_role("button", name="Learn", exact=True).click()
    expect(page.locator("div.table").first).to_contain_text("bumpy")

    page.get_by_role("button", name="Import judgements").click()
    dialog = page.get_by_role("dialog")
    file = write_files(tmp_path, {"piles.csv": "id,pile\np0-0,1\np1-0,1"}) / "piles.csv"
    dialog.locator("input[type=file]").set_input_files(file)
    settled(page)
    dialog.get_by_role("combobox").click()
    page.get_by_role("option", name="Piles").click()
    settled(page)
    dialog.get_by_label("Whose").fill("Simulated piles")
    dialog.get_by_role("button", name="Import", exact=True).click()
    page.get_by_text("Nothing has been learned from these judgements").wait_for()
    assert "assessment=Simulated+piles" in page.url

    page.get_by_role("link", name="Browse").click()
    choose(page, "Sort by", re.compile("bumpy"))
    page.wait_for_url(re.compile("sort=bumpy"))
    expect(titles(settled(page), "browse")).to_have_count(12)
    order = [int(title[1:-2]) for title in titles(page, "browse").all_inner_texts()]
    ranks = np.argsort(np.argsort(bumpy))
    assert np.corrcoef(ranks[order], range(12))[0, 1] > 0.7
