from apps import cards, press, text


def test_browse_counts_filters_and_sorts(page, full):
    app = page(
        "browse", **{"f.is.maker": "Maker A", "f.range.date": ["1915", "1950"], "reverse": "1"}
    )
    assert [card["title"] for card in cards(app, "browse")] == [
        "p4-2",
        "p4-1",
        "p4-0",
        "p2-2",
        "p2-1",
        "p2-0",
    ]
    assert app.multiselect(key="url.f.is.maker").options == ["Maker A (6)", "Maker B (6)"]
    assert "Nothing passes" in text(app.text_input(key="url.q").set_value("absent").run())
    assert len(cards(press(app, "Clear filters"), "browse")) == 18
