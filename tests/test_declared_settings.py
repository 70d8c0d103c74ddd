"""Every declared setting, whatever it is, reaches the flags, the keywords, the saved project and renames."""

import inspect
from dataclasses import fields, replace
from fractions import Fraction

import pytest

import nbexplorer
from nbexplorer.api import counts as counts_api
from nbexplorer.api import text as text_api
from nbexplorer.cli import counts as counts_command
from nbexplorer.cli import model_flags
from nbexplorer.cli import text as text_command
from nbexplorer.core.models import Settings
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.models.declarations import (
    Arcs,
    Bounded,
    OneOf,
    OneVariable,
    Place,
    PseudoCount,
    Switch,
    Typed,
    Variables,
    declared,
)
from nbexplorer.core.text.settings import Features, Training, Trial, WordOptions
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io import project
from nbexplorer.io.samples import first_text, samples
from nbexplorer.present.validation.runs import description

pytestmark = pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
FRUIT = replace(samples()["fruit"].study, settings=Settings(samples()["fruit"].class_variable))
MEASUREMENT = FRUIT.schema.names[min(FRUIT.schema.measured)]
TEXT_GROUPS = {WordOptions: "words", Training: "training", Trial: "trial", Features: "features"}
WORKED_OUT = {"tuned": frozenset({"alpha"}), "costs": Costs("x", threshold=0.2), "words": ("a",), "positive": "ham"}
WORKED_OUT["former_features"] = ((FRUIT.class_name, (MEASUREMENT,)), (MEASUREMENT, None))


def every(*groups, place=Place.NOWHERE):
    return [pytest.param(group, each, id=name) for group in groups for name, each in declared(group, place).items()]


def other_value(setting):
    """One that is not the default, and how it is typed after its flag."""
    match setting.type:
        case Switch():
            return not setting.default, None
        case Bounded(low=low, whole=whole):
            value = next(each for each in (low + 1, low + 2) if each != setting.default) if whole else 0.25
            return value, str(value)
        case PseudoCount():
            return Fraction(2, 3), "2/3"
        case OneOf(options=options):
            return (key := next(each for each in options if each != setting.default)), key
        case Typed(example=example):
            return example, example
        case OneVariable():
            return MEASUREMENT, MEASUREMENT
        case Variables():
            return (MEASUREMENT,), MEASUREMENT
        case Arcs():
            return ((FRUIT.class_name, MEASUREMENT),), f"{FRUIT.class_name}->{MEASUREMENT}"
    return WORKED_OUT[setting.name], None


@pytest.mark.parametrize("group", [Settings, *TEXT_GROUPS])
def test_no_field_goes_undeclared(group):
    assert {each.name for each in fields(group)} - set(declared(group)) <= {"always_exact"}


@pytest.mark.parametrize(("group", "setting"), every(Settings, TextStudy, *TEXT_GROUPS))
def test_it_is_saved_and_opened(group, setting, tmp_path):
    change, study, part = {setting.name: other_value(setting)[0]}, FRUIT, first_text()
    if group is Settings:
        settings = replace(study.settings, **change)
        study = replace(study, settings=settings, runs=(settings,))
    else:
        if name := TEXT_GROUPS.get(group):
            change = {name: replace(getattr(part.study, name), **change)}
        part = replace(part, study=replace(part.study, **change))
    project.save(project.Project(study, text=part), tmp_path / "work.nbx")
    opened = project.load(tmp_path / "work.nbx")
    assert replace(opened.study, data=study.data) == study
    assert replace(opened.text.study, corpus=part.study.corpus) == part.study


@pytest.mark.parametrize(("group", "setting"), every(Settings, TextStudy, WordOptions, Training, place=Place.COMMANDS))
def test_its_flag_and_its_keyword_state_the_same(group, setting):
    value, typed = other_value(setting)
    flag = setting.flag.replace("--", "--no-") if value is False else setting.flag
    parser = counts_command.table_parser("query", "FILE", "") if group is Settings else text_command._parser()
    by_flag = model_flags.options(parser.parse_args(["file", *filter(None, [flag, typed])]), group).settings
    api, function = (counts_api, nbexplorer.fit) if group is Settings else (text_api, nbexplorer.fit_text)
    assert by_flag == api._KEYWORDS.options({setting.name: value}, None, None, None).settings == {setting.name: value}
    assert setting.name in inspect.signature(function).parameters


@pytest.mark.parametrize(("group", "setting"), every(Settings, place=Place.KEYWORD))
def test_its_keyword_reaches_the_models_and_their_description(group, setting):
    value, _ = other_value(setting)
    usual = nbexplorer.fit(samples()["fruit"].path)._models
    models = nbexplorer.fit(samples()["fruit"].path, **{setting.name: value})._models
    assert getattr(models.settings, setting.name) == value
    if setting.phrase != "":
        assert description(models.settings, models.schema) != description(usual.settings, usual.schema)


@pytest.mark.parametrize(("group", "setting"), every(Settings))
def test_it_follows_a_rename_and_a_removal(group, setting):
    study = replace(FRUIT, settings=replace(FRUIT.settings, **{setting.name: other_value(setting)[0]}))
    renamed = study.with_variable_renamed(FRUIT.schema.index[MEASUREMENT], "Other").settings
    assert repr(renamed) == repr(study.settings).replace(MEASUREMENT, "Other")
    without = FRUIT.table.select([at for at, name in enumerate(FRUIT.schema.names) if name != MEASUREMENT])
    assert MEASUREMENT not in repr(study.with_table(without).settings)


def test_a_class_may_be_called_auto():
    counts = nbexplorer.load_sample("spam").rename(columns={"Free": "auto"})
    assert nbexplorer.fit(counts, class_variable="auto")._models.settings == Settings("auto")


def test_the_defaults_in_a_signature_are_the_defaults():
    shown = {
        name: each.default for name, each in inspect.signature(nbexplorer.fit_text).parameters.items() if name != "data"
    }
    assert nbexplorer.fit_text(nbexplorer.load_sample("five_notes"), **shown)._study.training == Training()


def test_one_setting_of_the_linear_classifier_changes_no_other():
    fitted = nbexplorer.fit_text(nbexplorer.load_sample("five_notes"), epochs=7)
    assert fitted._study.training == Training(epochs=7)
