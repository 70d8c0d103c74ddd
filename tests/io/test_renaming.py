"""Renaming and merging change no score: of folds, of a test file, or of scored records."""

import json
import random
import zipfile
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from nbexplorer.core.data import edits, kinds
from nbexplorer.core.data.schema import VariableKind
from nbexplorer.core.models import Settings
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.corpus import Corpus, HeldOutCorpus
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.validation.cross_validation import cross_validate, validate_on
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.io import project
from nbexplorer.io.scoring import cases_in, score, take_in
from nbexplorer.io.tables import ReadOptions
from tests.tables import rows_of, table_of

NAMES, VALUES = "ABCDE", "12345"  # so few that names are soon used again
CASES = [("1", "n"), ("2", "y")]


def study_of(names, cases):
    return Study(table_of(names, [(case, 1) for case in cases]), Settings(names[-1], Fraction(1), folds=3))


def file_of(names, cases):
    return HeldOutFile("new.csv", "\n".join(map(",".join, [names, *cases])).encode())


def attached(study, file):
    with TemporaryDirectory() as folder:
        (path := Path(folder, file.name)).write_bytes(file.content)
        return replace(study, test_file=take_in(path, ReadOptions(header=file.header), study.models))


def on_own_file(study):
    """Naive Bayes's accuracy, and the notices."""
    cases, notices = cases_in(study.test_file, study.models)
    return validate_on(study.models, cases).predictions["naive_bayes"].accuracy, notices


def on_file(study, file):
    return on_own_file(attached(study, file))


def figures(validation):
    return [figure for each in validation.predictions.values() for figure in (each.accuracy, each.log_loss)]


def scores(study):
    return figures(validate_on(study.models, cases_in(study.test_file, study.models)[0]))


def scored(study, file, folder):
    """Every probability that scoring gives the records, and the notices."""
    (folder / "new.csv").write_bytes(file.content)
    sheet, notices = score(study.models, folder / "new.csv", ReadOptions())
    probabilities = [float(p) for column in sheet.columns if "naive_bayes:" in str(column.key) for p in column.cells]
    assert probabilities
    return probabilities, notices


def reopened(study, folder):
    project.save(project.Project(study), folder / "work.nbx")
    return project.load(folder / "work.nbx").study


def renamed(study, column, *steps):
    for old, new in steps:
        study = study.with_value_renamed(column, old, new)
    return study


def typed(study, column, rows, texts):
    return study.with_table(edits.set_cells(study.table, rows, {column: texts}))


def random_edit(study, chance, may_merge):
    """The study after one edit, and the edit's column with its values' new names."""
    column = chance.randrange(3)
    values = study.schema.variables[column].values
    old, new = chance.choice(values), chance.choice([value for value in VALUES if value not in values])
    kind = chance.choice(["variable", "value", "value", "merge"] if may_merge else ["variable", "value", "grid"])
    if kind == "variable":
        name = chance.choice([name for name in NAMES if name not in study.schema.names])
        return study.with_variable_renamed(column, name), column, {}
    if kind == "merge" and len(values) > 2:
        pair = chance.sample(values, 2)
        name = chance.choice([*pair, new])
        return study.with_values_merged(column, pair, name), column, dict.fromkeys(pair, name)
    if kind == "grid":
        rows = [row for row, (case, _) in enumerate(rows_of(study.table)) if case[column] == old]
        edited = typed(study, column, rows, [new] * len(rows))
        order = [new if value == old else value for value in values]
        return edited.with_table(edits.reorder_values(edited.table, column, order)), column, {old: new}
    return study.with_value_renamed(column, old, new), column, {old: new}


def random_cases(chance, count):
    return [[value] * 3 for value in "123"] + [chance.choices("123", k=3) for _ in range(count)]


@pytest.mark.parametrize("seed", range(20))
def test_any_chain_scores_as_if_both_files_had_been_edited_alike(seed, tmp_path):
    chance = random.Random(seed)
    train, test = random_cases(chance, 30), random_cases(chance, 8)
    original = file_of("ABC", test)
    study = attached(study_of("ABC", train), original)
    for _ in range(12):
        study, column, new = random_edit(study, chance, may_merge=True)
        for case in train + test:
            case[column] = new.get(case[column], case[column])
    table = table_of("ABC", [(case, 1) for case in train], [each.values for each in study.schema.variables])
    plain = replace(study_of("ABC", train), data=table, test_file=file_of("ABC", test))
    for each in (study, reopened(study, tmp_path)):
        assert scores(each) == pytest.approx(scores(plain))
        for file in (original, file_of(study.schema.names, test)):
            assert scored(each, file, tmp_path)[0] == pytest.approx(scored(plain, plain.test_file, tmp_path)[0])


@pytest.mark.parametrize("seed", range(20))
def test_renames_change_no_score_of_folds_or_of_a_file_attached_midway(seed, tmp_path):
    chance = random.Random(seed)
    study = study_of("ABC", random_cases(chance, 30))
    study = replace(study, settings=replace(study.settings, learn="tan"))
    in_folds = figures(cross_validate(study.models))
    for _ in range(4):
        study = random_edit(study, chance, may_merge=False)[0]
    study = attached(study, file_of(study.schema.names, [case for case, _ in rows_of(study.table)]))
    on_test = scores(study)
    for _ in range(10):
        study = random_edit(study, chance, may_merge=False)[0]
    for each in (study, reopened(study, tmp_path)):
        assert scores(each) == pytest.approx(on_test)
        assert figures(cross_validate(each.models)) == pytest.approx(in_folds)


def test_a_file_may_use_the_original_names_or_the_present_ones():
    study = renamed(study_of("XC", CASES), 0, "23", "12", "34")
    for low, high in ("12", "24"):
        assert on_file(study, file_of("XC", [(low, "n"), (high, "y")])) == (1, [])


def test_a_file_may_have_new_names_for_only_some_values_and_variables():
    study = renamed(study_of("XC", CASES), 0, "1a", "2b").with_variable_renamed(0, "Y").with_variable_renamed(1, "D")
    assert on_file(study, file_of("XD", [("1", "n"), ("b", "y")])) == (1, [])


def test_a_file_that_fits_either_side_of_a_swap_scores_as_before_it_and_says_so(tmp_path):
    plain = study_of("XC", CASES)
    study = attached(renamed(plain, 1, "yt", "ny", "tn"), file_of("XC", CASES))
    notice = "The values of C fit the names both before and after a renaming. They are read in the original names."
    for each in (study, reopened(renamed(study, 1, "yt", "ny", "tn"), tmp_path)):
        assert on_own_file(each) == (1, [notice])
    assert scored(study, study.test_file, tmp_path)[1] == [notice]
    features_swapped = renamed(plain, 0, "1t", "21", "t2")
    assert scored(features_swapped, study.test_file, tmp_path)[0] == scored(plain, study.test_file, tmp_path)[0]


def test_the_rest_of_a_file_tells_which_side_of_a_swap_it_is_from():
    values = renamed(study_of("XC", CASES), 1, "yt", "ny", "tn").with_variable_renamed(0, "Y")
    names = study_of("XC", CASES).with_variable_renamed(0, "T").with_variable_renamed(1, "X")
    for study in (values, names.with_variable_renamed(0, "C")):
        accuracy, (notice,) = on_file(study, file_of("XC", CASES))
        assert (accuracy, "read in the original names" in notice) == (1, True)
    accuracy, (notice,) = on_file(values, file_of("YC", [("1", "y"), ("2", "n")]))
    assert (accuracy, "read in the new names" in notice) == (1, True)


def test_a_format_2_project_reads_its_test_file_in_the_present_names_and_keeps_its_folds(tmp_path):
    study = renamed(study_of("XC", [*CASES * 4, ("1", "y")]), 1, "yt", "ny", "tn").with_variable_renamed(0, "A")
    project.save(project.Project(replace(study, test_file=file_of("XC", ["1y", "2n"]))), tmp_path / "new.nbx")
    with zipfile.ZipFile(tmp_path / "new.nbx") as new, zipfile.ZipFile(tmp_path / "old.nbx", "w") as old:
        for name in new.namelist():
            content = new.read(name)
            if name.endswith(".json"):
                added = ("namings", "notices", "sort_name", "sort_values")
                record = json.loads(content, object_hook=lambda own, added=added: without(own, added))
                content = json.dumps({**record, "version": 2})
            old.writestr(name, content)
    opened = project.load(tmp_path / "old.nbx").study
    never_renamed = table_of("AC", rows_of(study.table), [each.values for each in study.schema.variables])
    in_folds = figures(cross_validate(replace(study, data=never_renamed).models))
    later = renamed(opened, 1, "yt", "ny", "tn").with_variable_renamed(1, "X")
    for each in (opened, later, reopened(later, tmp_path)):
        assert on_own_file(each) == (1, [])
        assert figures(cross_validate(each.models)) == pytest.approx(in_folds)


def without(record, keys):
    return {key: value for key, value in record.items() if key not in keys}


def test_a_test_file_without_a_header_follows_a_swap_of_variables():
    file = replace(file_of(CASES[0], CASES), header=False)
    study = attached(study_of(["V1", "V2"], CASES), file)
    for column, name in [(0, "T"), (1, "V1"), (0, "V2")]:
        study = study.with_variable_renamed(column, name)
    assert on_own_file(study)[0] == 1


def nominal(study):
    """With the first variable's numbers as mere names, so that an unknown one is not the nearest."""
    return study.with_table(kinds.with_kind(study.table, 0, VariableKind.NOMINAL))


def test_the_nearest_number_is_found_among_the_names_that_the_file_uses():
    study = attached(study_of("XC", CASES), file_of("XC", [*CASES, ("9", "y")]))
    assert on_own_file(renamed(study, 0, "18"))[0] == on_own_file(study)[0] == 1


def test_an_unknown_value_stays_unknown_when_another_takes_its_name():
    study = attached(nominal(study_of("XC", CASES)), file_of("XC", [*CASES, ("3", "n")]))
    accuracy, (notice,) = on_own_file(renamed(study, 0, "23"))
    assert accuracy == on_own_file(study)[0]
    assert notice.endswith("before the renaming, when there was no “3”.")


@pytest.mark.parametrize("slips", [["sun"], ["fgo"], ["sun", "fgo"], ["fgo", "sun"]])
def test_mistyping_a_cell_and_typing_it_back_changes_no_score(slips, tmp_path):
    cases = [("sun", "y"), ("sun", "y"), ("rain", "n"), ("fog", "n")]
    before = study = attached(study_of("XC", cases), file_of("XC", cases))
    for text in [*slips, "fog"]:
        study = typed(study, 0, [3], [text])
    assert scores(study) == scores(before)
    for file in (study.test_file, file_of("X", [["fog"]])):
        assert scored(study, file, tmp_path) == scored(before, file, tmp_path)


@pytest.mark.parametrize("slips", [["ham"], ["sapm"], ["eggs"], ["ham", "sapm"]])
def test_mistyping_a_label_and_typing_it_back_keeps_the_test_file_and_the_costs(slips):
    corpus = Corpus(("spam", "ham", "ham"), ("win", "lunch", "team"))
    test = HeldOutCorpus("t", Corpus(("spam", "eggs", "ham"), corpus.texts))
    before = study = TextStudy(corpus, test=test, costs=Costs.of_one_class("spam", corpus.classes, 5, 1))
    for label in [*slips, "spam"]:
        study = study.with_corpus(study.corpus.with_cells({(0, 0): label}))
    assert (study.test.corpus.labels, study.costs) == (test.corpus.labels, before.costs)


def test_the_costs_and_the_test_file_follow_the_same_retyping():
    study = attached(study_of("XC", CASES), file_of("XC", CASES))
    study = replace(study, settings=replace(study.settings, costs=Costs.of_one_class("y", "ny", 9, 1)))
    retyped = typed(study, 1, [0, 1], "yz")
    assert (retyped.settings.costs.positive, scores(retyped)) == ("z", scores(study))


def test_a_removed_value_does_not_return_under_a_name_that_it_had():
    study = renamed(nominal(study_of("XC", [*CASES, ("3", "n")])), 0, "34")
    study = renamed(study.with_table(edits.remove_value(study.table, 0, "4")), 0, "24")
    assert on_file(study, file_of("XC", [*CASES, ("3", "n")]))[1] == ["Skipped X in 1 record: the table has no “3”."]


def test_retyping_every_cell_of_a_value_at_once_renames_it():
    study, file = study_of("XC", CASES * 2), file_of("XC", CASES)
    assert on_file(typed(study, 0, [0, 2], ["low", "low"]), file) == (1, [])
    assert on_file(typed(study, 0, range(4), "2323"), file) == (1, [])


def test_typing_other_data_renames_nothing():
    study = study_of("XC", CASES * 2)
    for texts in ("2121", "3242", "1112", "1111", "3333"):
        assert not typed(study, 0, range(4), texts).schema.variables[0].former_values


def test_costs_follow_a_swap_of_the_classes():
    study = study_of("XC", [*CASES, ("1", "n"), ("1", "y")])
    study = replace(study, settings=replace(study.settings, costs=Costs.of_one_class("y", "ny", 9, 1)))
    study = attached(study, file_of("XC", CASES))
    for each in (study, renamed(study, 1, "yt", "ny", "tn")):
        found = validate_on(each.models, cases_in(each.test_file, each.models)[0])
        assert found.scores("naive_bayes", None)["cost"] == 1


def test_a_project_that_remembers_only_the_first_names_follows_them():
    study = study_of("XC", [("2", "n"), ("3", "y")])
    saved = replace(study.schema.variables[0], former_values=(("1", "2"), ("2", "3")))
    study = renamed(replace(study, data=study.table.with_variable(0, saved)), 0, "34")
    for low, high in ("12", "24"):
        assert on_file(study, file_of("XC", [(low, "n"), (high, "y")])) == (1, [])
