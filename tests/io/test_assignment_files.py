"""An assignment in each format, read back as its platform would, and marked against sums done here."""

import csv
import html
import json
import math
import os
import re
import subprocess
import sys
import zipfile
from fractions import Fraction
from itertools import product
from xml.etree import ElementTree

import pytest
import xlsxwriter

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.assignments.roster import parse_roster, read_roster
from nbexplorer.io.samples import samples
from tests.paper import pages_of, squeezed

SPAM = str(samples()["spam"].path)
QUERY, COMPLETION = "P(Spam=Y | Free=Y, Caps=N)", "argmax P(Spam | Free=N, Caps=Y)"
AWKWARD = r"<b>R&D</b> $$x$$ \(y\) {mlang} {1:NM:=2} [[1]] @@PLUGINFILE@@ _______ ]]> &lt;"


def write(path, *flags, queries=(QUERY,), file=SPAM):
    assert main(["exercises", str(file), *queries, "--seed", "3", "-o", str(path), *map(str, flags)]) == 0
    return path


def parsed(source):
    return ElementTree.fromstring(f"<div>{source.replace('<br>', '<br/>')}</div>")


def shown(source):
    return "".join(parsed(source).itertext())


def scores(rows, free, caps):
    """Naive Bayes by hand, from rows of Free, Caps, Spam and a count."""

    def score(label):
        own = [row for row in rows if row[2] == label]
        size = sum(int(row[3]) for row in own)
        counts = [sum(int(row[3]) for row in own if row[at] == value) for at, value in enumerate((free, caps))]
        return size * math.prod(Fraction(count, size) for count in counts)

    return {label: score(label) for label in "YN"}


def posterior(rows):
    both = scores(rows, "Y", "N")
    return float(both["Y"] / sum(both.values()))


def rows_in(source):
    return [[cell.text for cell in row] for row in parsed(source).findall(".//tbody/tr")]


def printed_rows(page):
    return re.findall(r"\b([YN]) ([YN]) ([YN]) (\d+)", page)


def quiz_in(path):
    with zipfile.ZipFile(path) as archive:
        (resource,) = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall("{*}resources/{*}resource")
        assert resource.get("type") == "imsqti_xmlv1p2"
        root = ElementTree.fromstring(archive.read(resource.find("{*}file").get("href")))
    assert root.tag == "{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}questestinterop"
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
    return root


def marked(item, response):
    """The score and the feedback that QTI's response processing gives."""

    def holds(test):
        if test.tag in ("and", "or"):
            return (all if test.tag == "and" else any)(map(holds, test))
        if test.tag == "other":
            return True
        assert test.get("respident") == item.find("presentation/*[@rcardinality]").get("ident")
        difference = float(response) - float(test.text)
        return {"varequal": difference == 0, "vargte": difference >= 0, "varlte": difference <= 0}[test.tag]

    score, feedback = 0, []
    for rule in item.findall("resprocessing/respcondition"):
        if all(map(holds, rule.find("conditionvar"))):
            score = int(rule.findtext("setvar", score))
            for link in rule.findall("displayfeedback"):
                feedback.append(shown(item.findtext(f"itemfeedback[@ident='{link.get('linkrefid')}']//mattext")))
            if rule.get("continue") == "No":
                break
    return score, feedback


@pytest.mark.slow
def test_each_student_has_a_page_whose_table_gives_the_answer_in_the_key_and_the_csv(qapp, tmp_path):
    (roster := tmp_path / "class.csv").write_text('Student,ID\n"Doe, Jane",1\n=1+1,2\nZoë,3\n', "utf-8")
    write(tmp_path / "q.pdf", "--roster", roster, "--key", tmp_path / "key.pdf", "-o", tmp_path / "a.csv")
    answers = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Student"] for row in answers] == ["Doe, Jane", "'=1+1", "Zoë"]
    overview, *worked = pages_of(tmp_path / "key.pdf")
    for name, page, key, row in zip(
        ("Doe, Jane", "=1+1", "Zoë"), pages_of(tmp_path / "q.pdf"), worked, answers, strict=True
    ):
        truth = posterior(printed_rows(page))
        assert name in page
        assert float(row["Probability"]) == pytest.approx(truth)
        assert f"{name} {truth:.4g}" in overview
        assert f"Answer: {truth:.4g}" in key
        assert "0." not in page


@pytest.mark.slow
def test_the_letter_in_the_csv_is_the_right_option_on_the_page(qapp, tmp_path):
    write(tmp_path / "q.pdf", "--students", 8, "--multiple-choice", "-o", tmp_path / "a.csv")
    letters = [row["Option"] for row in csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())]
    assert len(set(letters)) > 1
    for page, letter in zip(pages_of(tmp_path / "q.pdf"), letters, strict=True):
        options = dict(re.findall(r"\b([A-E]) (0\.\d+)", page))
        assert len(options) >= 4
        assert float(options[letter]) == pytest.approx(posterior(printed_rows(page)), abs=5e-5)


def test_moodle_has_a_category_of_numerical_variants_for_each_query(tmp_path):
    path = write(tmp_path / "q.xml", "--students", 3, "--title", "/Week 1/2 <b>", queries=(QUERY, COMPLETION))
    questions = ElementTree.parse(path).getroot().findall("question")
    assert [each.get("type") for each in questions] == [
        "category",
        *["numerical"] * 3,
        "category",
        *["multichoice"] * 3,
    ]
    parts = re.split("(?<!/)/(?!/)", questions[4].findtext("category/text"))
    *top, folder, category = [part.replace("//", "/").strip() for part in parts]
    assert (top, category) == (["$course$", "top"], "Question 2")
    assert re.fullmatch(r"/Week 1/2 ⟨b⟩ \(\w{8}\)", folder)
    for question in questions[1:4]:
        truth = posterior(rows_in(question.findtext("questiontext/text")))
        right, *slips = question.findall("answer")
        assert [each.get("fraction") for each in (right, *slips)] == ["100"] + ["0"] * len(slips)
        assert float(right.findtext("text")) == pytest.approx(truth)
        assert float(right.findtext("tolerance")) == pytest.approx(truth / 200)
        assert "Divide it by the sum" in slips[0].findtext("feedback/text")
        assert all(abs(float(slip.findtext("text")) - truth) > truth / 200 for slip in slips)
    for question in questions[5:]:
        both = scores(rows_in(question.findtext("questiontext/text")), "N", "Y")
        assert question.findtext("answer[@fraction='100']/text") == max(both, key=both.get)


def test_moodles_wrong_options_are_slips_with_their_hints(tmp_path):
    path = write(tmp_path / "q.xml", "--students", 3, "--multiple-choice")
    records = nbexplorer.fit(SPAM).exercises(QUERY, students=3, seed=3)
    for question, record in zip(ElementTree.parse(path).findall("question[@type='multichoice']"), records, strict=True):
        (right,) = question.findall("answer[@fraction='100']/text")
        assert float(right.text) == pytest.approx(posterior(rows_in(question.findtext("questiontext/text"))), abs=5e-5)
        wrong = question.findall("answer[@fraction='0']")
        hints = {shown(each.findtext("feedback/text")): float(each.findtext("text")) for each in wrong}
        slips = {each["hint"]: each["probability"] for each in record["questions"][0]["distractors"]}
        assert hints == pytest.approx(slips, abs=5e-5)


@pytest.mark.parametrize(
    ("tolerance", "inside", "outside"), [("0.01", 0.0099, 0.0101), ("10%", 0.06, 0.1), ("1e-9", 4e-5, 6e-5)]
)
def test_canvas_picks_one_variant_and_marks_it_within_the_tolerance(tmp_path, tolerance, inside, outside):
    quiz = quiz_in(write(tmp_path / "q.zip", "--students", 3, "--tolerance", tolerance, queries=(QUERY, COMPLETION)))
    groups = quiz.findall("assessment/section/section")
    assert [(each.findtext(".//selection_number"), len(each.findall("item"))) for each in groups] == [("1", 3)] * 2
    assert len({item.get("ident") for item in quiz.iter("item")}) == 6
    for item in groups[0].findall("item"):
        truth = posterior(rows_in(item.findtext("presentation/material/mattext")))
        assert [marked(item, truth + error)[0] for error in (-outside, -inside, inside, outside)] == [0, 100, 100, 0]
        assert "Bayes' rule" in marked(item, 0)[1][0]


def test_canvas_gives_each_wrong_option_its_hint(tmp_path):
    for item in quiz_in(write(tmp_path / "q.zip", "--students", 3, "--multiple-choice")).iter("item"):
        truth = posterior(rows_in(item.findtext("presentation/material/mattext")))
        results = {each.findtext(".//mattext"): marked(item, each.get("ident")) for each in item.iter("response_label")}
        assert results.pop(f"{truth:.4g}")[0] == 100
        assert len(results) >= 3
        assert all(score == 0 and text in feedback[1] for text, (score, feedback) in results.items())


def test_the_same_seed_gives_the_same_package_and_another_a_new_quiz(tmp_path):
    paths = [write(tmp_path / f"{at}.zip", "--students", 2, "--seed", seed) for at, seed in enumerate((1, 1, 2))]
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert len({quiz_in(path).find("assessment").get("ident") for path in paths[1:]}) == 2


def test_two_assignments_with_one_title_share_no_category_and_no_identifier(tmp_path):
    kinds = [[], ["--seed", 4], ["--multiple-choice"], ["--tolerance", "1%"], ["--story", "Mail."], ["--alpha", 1]]
    categories, identifiers = [], []
    for flags in kinds:
        write(tmp_path / "q.xml", "-o", tmp_path / "q.zip", "--students", 2, "--title", "Week 1", *flags)
        categories.append(ElementTree.parse(tmp_path / "q.xml").findtext("question/category/text"))
        quiz = quiz_in(tmp_path / "q.zip")
        named = [quiz.find("assessment"), *quiz.findall("assessment/section/section"), *quiz.iter("item")]
        identifiers += [each.get("ident") for each in named]
    assert len(set(categories)) == len(kinds)
    assert len(set(identifiers)) == len(identifiers)


def rare_events(folder, chance, events=2):
    """A network of independent events, and the query for all of them at once."""
    names = [f"E{number}" for number in range(events)]
    blocks = [f"variable {name} {{ type discrete [ 2 ] {{ yes, no }}; }}" for name in names]
    blocks += [f"probability ( {name} ) {{ table {chance:.12f}, {1 - chance:.12f}; }}" for name in names]
    (path := folder / "rare.bif").write_text("\n".join(["network rare { }", *blocks]))
    return {"file": path, "queries": [f"P({', '.join(f'{name}=yes' for name in names)})"]}


def all_at_once(source):
    """The answer to `rare_events` from the question's own tables, in the unit that it asks for; and that unit."""
    unit = re.search(r"multiply the probability by (a million|10\^(\d+))", shown(source))
    power = int(unit[2] or 6) if unit else 0
    return float(math.prod(Fraction(row[0]) for row in rows_in(source)) * 10**power), power


def in_canvas(item, number):
    """The score for a typed number, which Canvas's page rounds to four decimal places."""
    return marked(item, f"{float(number):.4f}")[0]


def in_moodle(question, number):
    """Moodle takes the first answer that fits. Its older versions add 1e-14 to each tolerance."""
    for answer in question.findall("answer"):
        if abs(float(number) - float(answer.findtext("text"))) <= float(answer.findtext("tolerance")) + 1e-14:
            return int(answer.get("fraction"))
    return 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chance", "events"), [(0.6, 3), (0.3, 3), (0.1, 3), (0.03, 3), (0.002, 2), (0.001, 3), (1e-5, 3), (1e-6, 6)]
)
def test_right_answers_pass_and_wrong_ones_fail_however_small_the_probability(tmp_path, chance, events):
    flags = ["-o", tmp_path / "q.zip", "--students", 25, "--model", "network"]
    write(tmp_path / "q.xml", *flags, **rare_events(tmp_path, chance, events))
    moodle = ElementTree.parse(tmp_path / "q.xml").findall("question[@type='numerical']")
    canvas = list(quiz_in(tmp_path / "q.zip").iter("item"))
    for score, variants, text in ((in_moodle, moodle, "questiontext/text"), (in_canvas, canvas, ".//mattext")):
        truths, units = zip(*(all_at_once(variant.findtext(text)) for variant in variants), strict=True)
        assert (len(variants), len(set(units))) == (25, 1)
        for variant, truth in zip(variants, truths, strict=True):
            assert {score(variant, right) for right in (truth, f"{truth:.3g}", truth * 0.9951, truth * 1.0049)} == {100}
            assert {score(variant, wrong) for wrong in (0, truth * 0.98, truth * 1.02, truth * 10, truth / 1e6)} == {0}


def test_a_unit_is_only_in_the_quiz_whose_feedback_ties_it_to_the_key(tmp_path):
    flags = ["-o", tmp_path / "a.csv", "--students", 3, "--model", "network", "--tolerance", "1e-8"]
    quiz = quiz_in(write(tmp_path / "q.zip", *flags, **rare_events(tmp_path, 0.002)))
    answers = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    for item, row in zip(quiz.iter("item"), answers, strict=True):
        question = item.findtext(".//mattext")
        truth, _ = all_at_once(question)
        assert float(row["Probability"]) == pytest.approx(truth / 1e6)
        assert "Answer per million" in question
        assert "right to within 0.01." in question
        assert [in_canvas(item, truth + error) for error in (0.009, 0.011)] == [100, 0]
        assert marked(item, 0)[1][0].endswith(f" is {truth:.4g} per million.")


@pytest.mark.parametrize("ending", [".xml", ".zip"])
def test_a_tolerance_that_would_pass_0_is_refused(tmp_path, ending):
    rare = rare_events(tmp_path, 0.002)
    with pytest.raises(InputError, match=r"0 would pass for question 1.*a share of the answer"):
        nbexplorer.fit(rare["file"]).save_exercises(
            tmp_path / f"q{ending}", rare["queries"], students=2, model="network", tolerance=0.001
        )


def grid(folder, *sizes, spelling="value {}"):
    """A table with every combination of the values of F0, F1 and so on, the last of which is the class."""
    names = [f"F{number}" for number in range(len(sizes))]
    rows = [[*map(spelling.format, row), 3 + at * at % 11] for at, row in enumerate(product(*map(range, sizes)))]
    with (path := folder / "grid.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[*names, "Count"], *rows])
    first = [f'{name}="{spelling.format(0)}"' for name in names]
    return {"file": path, "queries": [f"P({first[-1]} | {', '.join(first[:-1])})"]}


def test_a_table_of_many_rows_fits_in_a_canvas_question(tmp_path):
    for item in quiz_in(write(tmp_path / "q.zip", "--students", 2, **grid(tmp_path, 4, 4, 3, 3))).iter("item"):
        question = item.findtext(".//mattext")
        assert len(rows_in(question)) == 144
        assert len(question) <= 16_384


def test_a_question_too_long_for_canvas_is_refused_before_any_file_is_written(tmp_path, capsys):
    large = grid(tmp_path, 6, 6, 3, 3)
    outputs = ["-o", str(tmp_path / "q.xml"), "-o", str(tmp_path / "q.zip")]
    assert main(["exercises", str(large["file"]), *large["queries"], "--students", "2", *outputs]) == 1
    assert re.search(r"Question 1 is too long for Canvas.*Use fewer rows", capsys.readouterr().err)
    assert list(tmp_path.iterdir()) == [large["file"]]


def test_a_long_working_is_cut_to_what_canvas_holds(tmp_path):
    long_names = grid(tmp_path, 2, 2, 5, spelling="{}" + "x" * 200)
    write(tmp_path / "q.xml", "-o", tmp_path / "q.zip", "--students", 1, **long_names)
    moodle = ElementTree.parse(tmp_path / "q.xml")
    assert len(moodle.findtext(".//generalfeedback/text")) > 5_120
    feedback = quiz_in(tmp_path / "q.zip").findtext(".//itemfeedback//mattext")
    assert len(feedback) <= 5_120
    assert f"{float(moodle.findtext('.//answer/text')):.4g}" in feedback


def test_users_text_stays_text(qapp, tmp_path):
    with (table := tmp_path / "table.csv").open("w", newline="") as file:
        counts = [("a", AWKWARD, 20), ("a", "no", 9), ("b", AWKWARD, 7), ("b", "no", 30)]
        csv.writer(file).writerows([("Sign", "Class", "Count"), *counts])
    flags = ["--students", 1, "--story", f"{AWKWARD}\x01\nmore", "--title", AWKWARD, "-o", tmp_path / "q.zip"]
    queries = ("P(Class=no | Sign=a)", "argmax P(Class | Sign=a)")
    write(tmp_path / "q.xml", *flags, "--multiple-choice", "-o", tmp_path / "q.pdf", queries=queries, file=table)
    moodle = [each.text or "" for each in ElementTree.parse(tmp_path / "q.xml").findall(".//*[@format='html']/text")]
    canvas = [each.text for each in quiz_in(tmp_path / "q.zip").iter("mattext")]
    for sources in (moodle, canvas):
        assert shown(sources[0]).startswith(f"{AWKWARD}more")
        assert AWKWARD in map(shown, sources)  # as an option
        for source in sources:
            assert parsed(source).find(".//b") is None
            assert not re.search(r"\$\$|\\\(|\{\w|\[\[|@@|__", html.unescape(source))
    assert squeezed(pages_of(tmp_path / "q.pdf")[0]).count(squeezed(AWKWARD)) >= 3


@pytest.mark.slow
def test_the_api_writes_a_pdf_with_no_display_and_leaves_qt_as_it_was(tmp_path):
    program = f"""
import sys, nbexplorer
fitted = nbexplorer.fit({SPAM!r})
fitted.save_exercises("q.xml", {QUERY!r}, students=2)
assert "PySide6" not in sys.modules
for _ in range(2):
    fitted.save_exercises("q.pdf", {QUERY!r}, students=["Ann", "Ann"], title="Week 3", story="Mail.", key="key.pdf")
from PySide6.QtWidgets import QApplication
assert QApplication.instance() is None
"""
    environment = {name: it for name, it in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
    first, second = pages_of(tmp_path / "q.pdf")
    assert first.startswith("Week 3 Sheet 1 Ann Mail.")
    assert "Ann (2)" in second
    assert b"Inter" in (tmp_path / "key.pdf").read_bytes()


def test_the_api_and_the_command_line_write_the_same(tmp_path, capsys):
    write(
        tmp_path / "a.xml", "--students", 2, "--tolerance", "0.002", "--model", "joint", "--json", queries=["P(Spam=Y)"]
    )
    assert len(json.loads(capsys.readouterr().out)) == 2
    nbexplorer.fit(SPAM).save_exercises(
        tmp_path / "b.xml", "P(Spam=Y)", students=2, seed=3, model="joint", tolerance=0.002
    )
    assert (tmp_path / "a.xml").read_bytes() == (tmp_path / "b.xml").read_bytes()


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["-o", "quiz.docx"], ".pdf, .csv, .xml or .zip"),
        (["--key", "key.csv"], "must end in .pdf"),
        (["-o", "q.pdf", "--key", "q.pdf"], "another name"),
        (["-o", "q.xml", "--tolerance", "5"], "The tolerance must be"),
        (["--story", "Once"], "Name one with -o"),
        (["-o", "names.csv", "--roster", "names.csv"], "a file being read"),
        (["-o", "q.xml", "--roster", "missing.csv"], "missing.csv"),
        (["-o", "q.xml", "--students", "0"], "number of students"),
        (["-o", "q.xml", "-o", "nowhere/q.csv", "--students", "1"], "Can't write nowhere"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, monkeypatch, capsys, flags, says):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "names.csv").write_text("Ann\n")
    assert main(["exercises", SPAM, QUERY, *flags]) == 1
    assert says in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"names.csv": "Ann\n"}


@pytest.mark.parametrize(
    "wrong", [{"students": "Ann"}, {"students": []}, {"story": 3}, {"key": 3}, {"multiple_choice": "no"}]
)
def test_the_api_refuses_wrong_arguments(tmp_path, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        nbexplorer.fit(SPAM).save_exercises(tmp_path / "q.xml", QUERY, **wrong)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann\r\n\r\n  Doe, Jane \r\nAnn", ["Ann", "Doe, Jane", "Ann (2)"]),
        ("Name\nAnn\nBo", ["Ann", "Bo"]),
        ("First name;Last name;Email address\nAnn;Lee;a@example.org", ["Ann Lee"]),
        ('Student,ID,Section\n"    Points Possible",,\n"Doe, Jane",7,A', ["Doe, Jane"]),
        ("ID\tSurname\tName\n7\tDoe\tJane", ["Doe Jane"]),
        ('"Bo" Lee\n"Ann\nCy', ["Bo Lee", "Ann", "Cy"]),
    ],
)
def test_rosters_as_teachers_have_them(text, names):
    assert parse_roster(text) == names


def test_a_roster_in_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "class.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([("Mark", "Student"), (7, "Zoë"), (9, "Bo")]):
            sheet.write_row(row, 0, cells)
    assert read_roster(tmp_path / "class.xlsx") == ["Zoë", "Bo"]
