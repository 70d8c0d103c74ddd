"""Renaming and merging change no score: of folds, of a test file, or of scored records."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from nbexplorer.core.data import edits
from nbexplorer.core.models import Settings
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.cross_validation import cross_validate, validate_on
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.io import project
from nbexplorer.io.scoring import cases_in, score
from nbexplorer.io.tables import ReadOptions
from tests.tables import rows_of, table_of

NAMES, VALUES = "ABCDE", "12345"  # so few that names are soon used again
CASES = [("1", "n"), ("2", "y")]


def study_of(names, cases):
    return Study(table_of(names, [(case, 1) for case in cases]), Settings(names[-1], Fraction(1), folds=3))


def file_of(names, cases):
    return HeldOutFile("new.csv", "\n".join(map(",".join, [names, *cases])).encode())


def on_file(study, file):
    """Naive Bayes's accuracy, and the notices."""
    cases, notices = cases_in(file, study.models)
    return validate_on(study.models, cases).predictions["naive_bayes"].accuracy, notices


def figures(validation):
    return [figure for each in validation.predictions.values() for figure in (each.accuracy, each.log_loss)]


def scores(study, folder):
    """The figures on the test file, and every probability that scoring gives its records."""
    (folder / "new.csv").write_bytes(study.test_file.content)
    sheet, _ = score(study.models, folder / "new.csv", ReadOptions())
    probabilities = [float(p) for column in sheet.columns if "naive_bayes:" in str(column.key) for p in column.cells]
    assert probabilities
    return [*figures(validate_on(study.models, cases_in(study.test_file, study.models)[0])), *probabilities]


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
    study = replace(study_of("ABC", train), test_file=file_of("ABC", test))
    for _ in range(12):
        study, column, new = random_edit(study, chance, may_merge=True)
        for case in train + test:
            case[column] = new.get(case[column], case[column])
    table = table_of("ABC", [(case, 1) for case in train], [each.values for each in study.schema.variables])
    plain = replace(study_of("ABC", train), data=table, test_file=file_of("ABC", test))
    for each in (study, reopened(study, tmp_path)):
        assert scores(each, tmp_path) == pytest.approx(scores(plain, tmp_path))


@pytest.mark.parametrize("seed", range(20))
def test_renames_change_no_score_of_folds_or_of_a_file_attached_midway(seed, tmp_path):
    chance = random.Random(seed)
    study = study_of("ABC", random_cases(chance, 30))
    study = replace(study, settings=replace(study.settings, learn="tan"))
    in_folds = figures(cross_validate(study.models))
    for _ in range(4):
        study = random_edit(study, chance, may_merge=False)[0]
    study = replace(study, test_file=file_of(study.schema.names, [case for case, _ in rows_of(study.table)]))
    on_test = scores(study, tmp_path)
    for _ in range(10):
        study = random_edit(study, chance, may_merge=False)[0]
    for each in (study, reopened(study, tmp_path)):
        assert scores(each, tmp_path) == pytest.approx(on_test)
        assert figures(cross_validate(each.models)) == pytest.approx(in_folds)


def test_a_file_may_use_the_names_of_any_one_time():
    study = renamed(study_of("XC", CASES), 0, "23", "12", "34")
    for low, high in ("12", "13", "23", "24"):
        assert on_file(study, file_of("XC", [(low, "n"), (high, "y")])) == (1, [])


def test_a_file_may_have_new_names_for_only_some_values_and_variables():
    study = renamed(study_of("XC", CASES), 0, "1a", "2b").with_variable_renamed(0, "Y").with_variable_renamed(1, "D")
    assert on_file(study, file_of("XD", [("1", "n"), ("b", "y")])) == (1, [])


def test_a_file_that_fits_either_side_of_a_swap_is_read_as_before_and_says_so():
    study = renamed(study_of("XC", CASES), 1, "yt", "ny", "tn")
    notice = "The records' values of C are taken to be from before the renaming: “n” is now “y” and “y” is now “n”."
    assert on_file(study, file_of("XC", CASES)) == (1, [notice])
    study = study_of("XC", CASES).with_variable_renamed(0, "T").with_variable_renamed(1, "X")
    accuracy, (notice,) = on_file(study.with_variable_renamed(0, "C"), file_of("XC", CASES))
    assert (accuracy, "“X” is now “C”" in notice) == (1, True)


def test_an_unknown_value_stays_unknown_when_another_takes_its_name():
    study, file = study_of("XC", CASES), file_of("XC", [*CASES, ("3", "n")])
    accuracy, (notice,) = on_file(renamed(study, 0, "23"), file)
    assert accuracy == on_file(study, file)[0]
    assert notice.endswith("before the renaming, when there was no “3”.")


def test_a_removed_value_does_not_return_under_a_name_that_it_had():
    study = renamed(study_of("XC", [*CASES, ("3", "n")]), 0, "34")
    study = renamed(study.with_table(edits.remove_value(study.table, 0, "4")), 0, "24")
    assert on_file(study, file_of("XC", [*CASES, ("3", "n")]))[1] == ["Skipped X in 1 record: the table has no “3”."]


def test_retyping_a_value_cell_by_cell_or_by_pasting_renames_it():
    study, file = study_of("XC", CASES * 2), file_of("XC", CASES)
    assert on_file(typed(typed(study, 0, [0], ["low"]), 0, [2], ["low"]), file) == (1, [])
    assert on_file(typed(study, 0, range(4), "2323"), file) == (1, [])


def test_typing_other_data_renames_nothing():
    study = study_of("XC", CASES * 2)
    for texts in ("2121", "3242", "1112"):
        assert not typed(study, 0, range(4), texts).schema.variables[0].former_values


def test_costs_follow_a_swap_of_the_classes():
    study = study_of("XC", [*CASES, ("1", "n"), ("1", "y")])
    study = replace(study, settings=replace(study.settings, costs=Costs.of_one_class("y", "ny", 9, 1)))
    for each in (study, renamed(study, 1, "yt", "ny", "tn")):
        found = validate_on(each.models, cases_in(file_of("XC", CASES), each.models)[0])
        assert found.scores("naive_bayes", None)["cost"] == 1


def test_a_project_that_remembers_only_the_first_names_follows_them():
    study = study_of("XC", [("2", "n"), ("3", "y")])
    saved = replace(study.schema.variables[0], former_values=(("1", "2"), ("2", "3")))
    study = renamed(replace(study, data=study.table.with_variable(0, saved)), 0, "34")
    for low, high in ("12", "23", "24"):
        assert on_file(study, file_of("XC", [(low, "n"), (high, "y")])) == (1, [])
