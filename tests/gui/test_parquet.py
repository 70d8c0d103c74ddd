"""Parquet in the window."""

import pandas as pd

from tests.gui.user import named


def test_a_parquet_file_opens_and_serves_as_a_test_file(user, tmp_path):
    mood = pd.Categorical(["high", "low", "mid", "high"] * 5, ["low", "mid", "high"], ordered=True)
    pd.DataFrame({"Mood": mood, "Walk": ["yes", "no", "no", "yes"] * 5}).to_parquet(path := tmp_path / "walks.parquet")
    user.open(path)
    table = user.window.document.study.table
    assert (table.variables[0].values, table.total) == (("low", "mid", "high"), 20)
    user.tab("Validate")
    view = user.counts.views.current
    user.will_choose(path)
    user.click(named(view, "Test file…"))
    assert view.file_name.text() == "Test: walks.parquet"
    assert "On the test file" in view.caption.text()
    assert not user.messages
