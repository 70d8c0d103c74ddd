"""Export › Handout, worked with clicks and keys, and its PDF read back."""

from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint

from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.state import Study
from nbexplorer.gui.paper.pages import Flow, to_pdf
from nbexplorer.gui.paper.strips import Strip
from nbexplorer.gui.paper.tables import tables
from nbexplorer.present.sheet import Column, Sheet
from tests.gui.user import named
from tests.paper import pages_of, squeezed
from tests.tables import random_table, table_of


def tick(user, ticks, row):
    user.click(ticks.viewport(), at=ticks.visualItemRect(ticks.item(row)).center())


def exported(user, tmp_path, choose=lambda form: None):
    def fill_in(form):
        user.wait()
        choose(form)
        user.click(form.submit_button)

    user.will_choose(tmp_path / "handout.pdf")
    user.in_dialog(fill_in)
    user.menu("Export", "Handout as PDF")
    return pages_of(tmp_path / "handout.pdf")


@pytest.mark.slow
def test_three_queries_worked_with_three_models_take_two_pages(user, tmp_path):
    first, second = exported(user, tmp_path)
    assert "Free Caps Spam Count Y Y Y 20 Y Y N 1" in first
    assert "1. P(Spam=Y | Free=Y, Caps=N) 1 0.47 0.8011" in first
    assert "Widest gap" in first
    assert (first + second).count("Naive Bayes: ") == 3
    assert "2 of 2" in second
    assert not user.window.files.is_modified


@pytest.mark.slow
def test_the_choices_say_what_is_printed(user, tmp_path):
    def choose(form):
        form.title.selectAll()
        user.type("<b>R&D</b>\t")
        user.press("Down", "Space")
        assert form.queries.ticked == [0, 2]
        tick(user, form.models, 0)
        user.click(form.plot, at=QPoint(8, 8))
        user.click(named(form, "Show: Answers"))
        assert len(form.preview.pages) == 1

    (page,) = exported(user, tmp_path, choose)
    assert page.startswith("<b>R&D</b>")
    assert "Question Independent Naive Bayes 1. P(Spam=Y | Free=Y, Caps=N) 0.47 0.8011 2. argmax" in page
    assert "Widest gap" not in page
    assert "Divide" not in page


@pytest.mark.slow
def test_questions_only_gives_nothing_away(user, tmp_path):
    user.menu("Samples", "Titanic")
    assert "0.478" in " ".join(exported(user, tmp_path))
    (page,) = exported(user, tmp_path, lambda form: user.click(named(form, "Show: Questions only")))
    assert "3. P(Survived=Yes | Class" in page
    assert "Crew Female Adult Yes 20" in page
    assert "0." not in page


def test_with_no_model_there_is_nothing_to_export(user):
    def untick_all(form):
        for row in range(3):
            tick(user, form.models, row)
        assert form.preview.message == "Tick at least one model."
        assert not form.submit_button.isEnabled()
        user.press("Esc")

    user.in_dialog(untick_all)
    user.menu("Export", "Handout as PDF")


def test_a_handout_never_replaces_the_open_file(user, tmp_path):
    (records := tmp_path / "records.csv").write_text(text := "Sky,Play\nsun,y\nsun,y\nrain,n\n")
    user.open(records)
    (link := tmp_path / "link.pdf").hardlink_to(records)
    user.will_choose(link)

    def export(form):
        user.wait()
        user.in_dialog("OK")
        user.click(form.submit_button)
        assert form.isVisible()
        form.reject()

    user.in_dialog(export)
    user.menu("Export", "Handout as PDF")
    assert records.read_text() == text
    assert "Choose another name" in user.messages[0]


def test_a_given_network_prints_its_tables(user, tmp_path):
    variables = (Variable("Ill", ("yes", "no")), Variable("Test", ("pos", "neg")))
    rows = [(Fraction(p), 1 - Fraction(p)) for p in ("0.01", "0.8", "0.096")]
    network = GivenNetwork(variables, ((), (0,)), (tuple(rows[:1]), tuple(rows[1:])))
    user.window.document.open(Study.of(network).asking(parse("P(Ill=yes | Test=pos)", network)), "Screening")
    text = " ".join(exported(user, tmp_path))
    assert "P(Ill) yes no 0.01 0.99 P(Test | Ill) Ill pos neg yes 0.8 0.2 no 0.096 0.904" in text
    assert "Network: 0.07764" in text


@pytest.mark.slow
def test_a_counted_network_states_its_arcs(user, tmp_path):
    document = user.window.document
    document.apply("Arcs", document.study.with_arcs([("Spam", "Free"), ("Free", "Caps")]))
    assert "arcs are Spam → Free and Free → Caps." in exported(user, tmp_path)[0]


@pytest.mark.slow
def test_long_names_are_printed_whole(user, tmp_path):
    names = [f"Did respondent {number} say that they would come to the next meeting as well?" for number in range(7)]
    value = "Donaudampfschifffahrtsgesellschaftskapitänswitwenrentenantragsformular"
    user.show(table_of(names, [((value,) * 7, 3), (("no",) * 7, 4)]))
    text = squeezed("".join(exported(user, tmp_path)))
    assert all(squeezed(name) in text for name in names)
    assert text.count(value) >= 7


@pytest.mark.slow
def test_a_wide_table_is_set_in_parts_and_says_what_it_leaves_out(user, tmp_path):
    table = random_table(variables=39, rows=500)
    user.show(table)
    text = " ".join(exported(user, tmp_path))
    assert all(f" {name} " in text for name in table.names)
    assert "Row " in text
    assert "The first 30 of 500 rows are shown." in text


@pytest.mark.slow
def test_the_handout_of_a_corpus(user, tmp_path):
    (path := tmp_path / "notes.csv").write_text("label,text\nham,lunch lunch today\nspam,win today\nspam,win win\n")
    user.switch_to("Text")
    user.open(path)

    def choose(form):
        form.messages.setFocus()
        user.press("Ctrl+A")
        user.type("win today\nlunch")
        tick(user, form.models, 1)

    text = " ".join(exported(user, tmp_path, choose))
    assert "Count of each word ham spam win 0 3 today 1 1 lunch 2 0" in text
    assert "Documents with each word ham spam win 0 2 today 1 1 lunch 1 0" in text
    spam, ham = 2 / 3 * 4 / 7 * 2 / 7, 1 / 3 * 1 / 6 * 2 / 6
    assert f"1. Classify “win today” spam ({spam / (spam + ham):.4f})" in text
    assert text.count("Bernoulli: ") == 2


@pytest.mark.parametrize("columns", [1, 2])
def test_every_strip_is_painted_once_and_within_a_page(app, columns):
    painted = []

    def strip(number):
        height = 3000 if number == 50 else 10 + number % 7 * 15

        def paint(painter):
            painted.append((number, painter.transform().map(QPoint(0, height)).y()))

        return Strip(100, height, paint, space_above=number % 3 * 4, keeps_with_next=number % 5 > 2)

    flow = Flow()
    flow.add([strip(number) for number in range(3)])
    flow.add([strip(number) for number in range(3, 200)], columns)
    to_pdf(flow.pages(""), "")
    assert [number for number, _ in painted] == list(range(200))
    assert max(bottom for _, bottom in painted) <= 1123 - 70


@pytest.mark.slow
def test_a_query_by_groups_is_printed_and_exported_with_every_group(user, tmp_path):
    user.show(table_of("GC", [("ap", 1), ("aq", 3), ("bp", 3), ("bq", 2), ("cp", 7), ("cq", 1)]))
    user.ask("P(C=p | G)")
    user.counts.query.kept.keep()
    page = exported(user, tmp_path, lambda form: user.click(named(form, "Show: Answers")))[0]
    assert "1. P(C=p | G) 0.250 to 0.875" in page
    assert "a 0.25 0.6471 0.25 b 0.6 0.6471 0.6 c 0.875 0.6471 0.875" in page
    queries, joint, *_ = next(each for each in user.counts.exports() if each.name == "Kept Queries").make().columns
    assert queries.cells == [f"P(C=p | G) for G={group}" for group in "abc"]
    assert joint.cells == [Fraction(1, 4), Fraction(3, 5), Fraction(7, 8)]


@pytest.mark.slow
def test_a_wide_table_is_headed_once_on_each_page(app, tmp_path):
    rows = [f"row{number}" for number in range(120)]
    sheet = Sheet("", [Column("Heading", rows), Column("Other", ["some words " * 6] * len(rows))])
    flow = Flow()
    flow.add(tables([sheet], flow.width))
    (tmp_path / "wide.pdf").write_bytes(to_pdf(flow.pages("Foot"), "Wide"))
    pages = pages_of(tmp_path / "wide.pdf")
    assert [(page.index("Heading"), page.count("Heading")) for page in pages] == [(0, 1)] * 3
    assert [word for page in pages for word in page.split() if word.startswith("row")] == rows


@pytest.mark.slow
def test_the_plot_of_a_query_by_groups_is_the_one_in_compare(user, tmp_path):
    user.menu("Samples", "Berkeley admissions")
    user.ask("P(Admitted=Yes | Gender, Department)")
    widest_gap = "Widest gap: Gender=Female, Department=A, where Joint says 0.8241"  # 89 of 108
    assert widest_gap in exported(user, tmp_path)[0]


@pytest.mark.slow
def test_groups_with_no_answer_leave_out_only_the_plot(user, tmp_path):
    user.ask("P(Spam=Y | Caps, Free=Y, Free=N)")
    first = exported(user, tmp_path)[0]
    assert "Probabilities by model" not in first
    assert "Free Caps Spam Count Y Y Y 20" in first
