"""From judging with the keyboard to sorting by what was learned."""

import re

import numpy as np
from playwright.sync_api import expect

from laidline.workflows.teach import team_answers
from serving import choose, settled, titles
from support import add, paper, sheets


def test_judge_learn_and_sort_by_the_learned_attribute(ctx, site, tab, tmp_path):
    add(ctx, sheets(tmp_path / "in", 18, 1))
    samples = ctx.listing("papers").samples
    bumpy = {s.key: np.diff(paper(n).astype(float), axis=0).std() for n, s in enumerate(samples)}
    page = tab(site + "judge")
    page.get_by_text("Which is more").click()
    settled(page).get_by_label("Your name").fill("Simulated judge")
    page.keyboard.press("Enter")
    page.get_by_text("You have given 0").click()
    for count in range(1, 37):
        expect(page.locator(".card img")).to_have_count(2)
        sources = [img.get_attribute("src") for img in settled(page).locator(".card img").all()]
        left, right = (bumpy[int(source.split("/")[2])] for source in sources)
        page.keyboard.press("ArrowLeft" if left > right else "ArrowRight")
        page.get_by_text(f"You have given {count} answer").wait_for()
    assert len(team_answers.answers(ctx, "papers")) == 36 and "p0-0" not in page.inner_text("body")

    page.get_by_role("link", name="Agreement and learning").click()
    page.get_by_role("button", name="Learn", exact=True).click()
    expect(page.locator("div.table")).to_contain_text("bumpy")
    page.get_by_role("link", name="Browse").click()
    choose(page, "Sort by", re.compile("bumpy"))
    page.wait_for_url(re.compile("sort=bumpy"))
    expect(titles(settled(page), "browse")).to_have_count(18)
    order = [int(title[1:-2]) for title in titles(page, "browse").all_inner_texts()]
    truth = np.argsort(np.argsort([bumpy[s.key] for s in samples]))
    assert np.corrcoef(truth[order], range(18))[0, 1] > 0.7
