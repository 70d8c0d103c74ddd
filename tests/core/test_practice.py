"""Checking an answer: what is right, which slip is named, and the steps."""

import math
import random
from collections import Counter
from fractions import Fraction

import pandas as pd
import pytest

import nbexplorer
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.practice.attempt import read_attempt
from nbexplorer.core.practice.exercise import count_exercise, text_exercise
from nbexplorer.core.practice.feedback import Outcome
from nbexplorer.core.query.answers import Undefined, answer
from nbexplorer.core.query.parser import parse
from nbexplorer.present.printed import settings_text
from tests.networks import random_network
from tests.slips import PAIRS, SINGLES, Homework, exercise_on, kinds, rates, typed
from tests.tables import rows_of, sample, table_of

TENNIS = "P(Play=no | Outlook=sunny, Temperature=cool, Humidity=high, Wind=strong)"  # 486/611 = 0.79542


@pytest.fixture(scope="module")
def tennis():
    return exercise_on(sample("tennis"), TENNIS)


@pytest.mark.parametrize(
    ("text", "value", "digits"),
    [
        ("0.80", "4/5", 2),
        (" ,801 ", "801/1000", 3),
        ("80,1 %", "801/1000", 3),
        ("= 3 / 5", "3/5", None),
        ("2.06e-2", "206/10000", 3),
        ("2.1 × 10^-2", "21/1000", 2),
        ("5/14 · 3/5 ÷ (1 − 1/2)", "3/7", None),
        ("(3/7)^3(1/2)", "27/686", None),
        ("0.5 x 0,5 + 1%", "26/100", 3),
        ("1 - 2 - 3", "-4", None),
        ("8/4/2", "1", None),
        ("80/1,030", "8/103", None),
        ("0,020/0,025", "4/5", 3),
    ],
)
def test_answers_are_read(text, value, digits):
    attempt = read_attempt(text)
    assert (attempt.value, attempt.digits) == (Fraction(value), digits)


@pytest.mark.parametrize("text", ["", "open('x')", "nan", "0.1 0.2", "1/0", "0^-1", "(1", "1)", "1+", "2^0.5", "1.2.3"])
def test_what_is_no_sum_is_refused(text):
    with pytest.raises(InputError):
        read_attempt(text)


@pytest.mark.parametrize("text", ["1" * 1_001, "9^99999999", "(" * 60 + "1" + ")" * 60, "1e999*1e999*1e999*1e999"])
def test_a_huge_answer_is_refused(text):
    with pytest.raises(LimitError):
        read_attempt(text)


@pytest.mark.parametrize(
    ("outcome", "texts"),
    [
        (Outcome.RIGHT, ["486/611", "0.80", "79.5%", "0,7954", repr(486 / 611), "0.0206/(0.0206+0.0053)"]),
        (Outcome.RIGHT, [typed(1 / (1 + 0.64 * 0.22 * 0.33**3 / (0.36 * 0.6 * 0.2 * 0.8 * 0.6)), 3)]),
        (Outcome.CLOSE, ["0.8", "0.79", "79.5"]),
        (Outcome.WRONG, ["0.78", "0.7", "4/5", "0.6123", "-0.7954", "3", "0", "1e999", "1e-999"]),
    ],
)
def test_outcomes(tennis, outcome, texts):
    assert {text: tennis.check(text).outcome for text in texts} == dict.fromkeys(texts, outcome)


@pytest.mark.slow
@pytest.mark.parametrize("slip", SINGLES)
def test_each_slip_is_named_without_giving_the_answer_away(slip):
    tried = 0
    for seed in range(8):
        work = Homework.draw(seed, alpha=1 if "smooth" in slip else seed % 2)
        exercise, wrong = work.exercise(), work.answer(slip)
        assert exercise.probability == work.answer()
        if wrong != work.answer():
            tried += 1
            for text in (str(wrong), typed(wrong, 6)):
                feedback = exercise.check(text)
                assert slip in kinds(feedback)
                assert f"{float(work.answer()):.4g}" not in feedback.message
    assert tried >= 6


@pytest.mark.parametrize("slips", PAIRS)
def test_two_slips_are_named(slips):
    for seed in (0, 3, 5):
        work = Homework.draw(seed, alpha=1)
        feedback = work.exercise().check(typed(work.answer(*slips), 6))
        assert (set(kinds(feedback)), feedback.together) == (set(slips), True)


def test_a_hint_uses_the_students_number(tennis):
    assert tennis.check("0,0206").mistakes[0].hint == (
        "0,0206 is the score for Play=no. Divide it by the sum of both scores."
    )
    assert kinds(tennis.check(typed(0.36 * 0.6 * 0.2 * 0.8 * 0.6, 3))) == ["not_normalised"]
    assert kinds(tennis.check("0.9408")) == ["wrong_total"]  # over 5/14 · 4/14 · 7/14 · 6/14


def test_rounding_on_the_way_may_move_the_result_by_a_twentieth_and_no_more():
    """With the factors to two places, P(X=x | C=c) is taken as 0.01, and the answer as 0.3 · 0.01."""

    def is_passed(cases_with_x):
        rows = [(("x", "c"), cases_with_x), (("y", "c"), 3_000 - cases_with_x), (("y", "d"), 7_000)]
        return exercise_on(table_of("XC", rows), "P(C=c, X=x)").check("0.003000").correct

    drifts = {29: 1 / 29, 31: 1 / 31, 28: 2 / 28, 32: 2 / 32, 40: 10 / 40}
    assert {cases: is_passed(cases) for cases in drifts} == {cases: drift <= 0.05 for cases, drift in drifts.items()}


SPAM_QUERY = "P(Spam=Y | Free=Y, Caps=N)"


def of_spam(spam, ham):
    return f"{spam} / ({spam} + {ham})"


@pytest.mark.parametrize(
    ("alpha", "attempt", "hint"),
    [
        (
            0,
            of_spam("47 * 25/26 * 7/56", "53 * 1/26 * 49/56"),
            "you divided by Free=Y (26) in P(Free=Y | Spam=Y), or by all the cases (100). Divide by Spam=Y (47).",
        ),
        (0, of_spam("25/47 * 7/47", "1/53 * 49/53"), "P(Spam=Y) = 47/100 and P(Spam=N) = 53/100."),
        (0, "47/100", "is P(Spam=Y), before any evidence. Now take Free=Y, Caps=N into account."),
        (0, "25/47 * 7/47", "is P(Free=Y, Caps=N | Spam=Y). The question asks the reverse."),
        (1, "1325/1654", "you left out the smoothing in P(Free=Y | Spam=Y). Add 1 to the count and 2 to the total."),
        (
            1,
            of_spam("47 * 26/47 * 8/47", "53 * 2/53 * 50/53"),
            "you added nothing to the total in P(Free=Y | Spam=Y). Add 2, which is 1 for each of the 2 possible",
        ),
    ],
)
def test_a_hint_names_the_conditions_and_their_numbers(alpha, attempt, hint):
    assert hint in exercise_on(sample("spam"), SPAM_QUERY, alpha=Fraction(alpha)).check(attempt).message


def test_a_prior_left_unsmoothed_gets_nothing_from_a_wrong_smoothing_denominator():
    # In Bayes' rule the prior's total cancels, so this asks for a joint probability.
    exercise = exercise_on(sample("spam"), "P(Spam=Y, Free=Y)", alpha=Fraction(1), smooth_prior=True)
    assert exercise.check("48/102 * 26/49").correct
    feedback = exercise.check("47/100 * 26/48")
    assert (kinds(feedback), feedback.together) == (["no_smoothing", "smoothing_denominator"], True)
    assert kinds(exercise.check("47/101 * 26/48")) == []


def test_a_hint_names_just_one_wrong_total_where_the_answer_tells_which():
    exercise = exercise_on(sample("spam"), "P(Spam=Y, Free=Y)")
    assert exercise.check("47/100 * 25/26").message == (
        "Not yet. To get 47/100 * 25/26, you divided by Free=Y (26) in P(Free=Y | Spam=Y). Divide by Spam=Y (47)."
    )


def test_a_steps_hint_has_the_numbers_of_its_own_factor():
    caps_among_ham = exercise_on(sample("spam"), SPAM_QUERY).steps[1].blanks[2]
    assert caps_among_ham.check("49/56").message == "To get 49/56, you divided by Caps=N (56). Divide by Spam=N (53)."


def test_one_miscount_is_not_taken_for_two_slips(tennis):
    """2/5 for P(strong | no) gives 0.7216. So does leaving out both Outlook and the priors."""
    assert tennis.check("0.7216").outcome is Outcome.WRONG


@pytest.mark.slow
@pytest.mark.parametrize(("digits", "most"), [(2, 0.15), (3, 0.05), (4, 0.03)])
def test_random_numbers_seldom_get_a_diagnosis(digits, most):
    assert rates(digits, tables=6, tries=50)["random diagnosed"] < most


def test_slips_with_the_joint_and_the_independent_model():
    work = Homework.draw(1)
    both, evidence, everything = work.count(0, work.features), work.count(None, work.features), work.count()
    joint = work.exercise("joint")
    assert kinds(joint.check(f"{both}/{everything}")) == ["not_normalised", "wrong_total"]
    assert kinds(joint.check(f"{both}/{work.count(0)}")) == ["inverse"]
    assert kinds(joint.check(f"1 - {both}/{evidence}")) == ["complement"]
    assert kinds(joint.check(str(work.answer()))) == ["other_model"]
    assert kinds(work.exercise("independent").check(f"{both}/{evidence}")) == ["other_model"]


def test_slips_in_an_evaluation():
    exercise = exercise_on(sample("spam"), "P(Spam=Y, Free=Y, Caps=N)")
    assert exercise.check("47/100 * 25/47 * 7/47").correct
    assert kinds(exercise.check("25/47 * 7/47"))[0] == "no_prior"
    assert kinds(exercise.check("47/100 * 25/47"))[0] == "missed_feature"
    assert kinds(exercise.check("47/100 * 25/100 * 7/100"))[0] == "wrong_total"


def test_slips_with_a_counted_network_and_the_m_estimate():
    arcs = (("Spam", "Free"), ("Free", "Caps"))
    network = exercise_on(sample("spam"), "P(Spam=Y | Caps=Y)", "network", arcs=arcs)
    spam, ham = "(25/47*21/26 + 22/47*23/74)", "(1/53*21/26 + 52/53*23/74)"
    assert network.check(f"47*{spam} / (47*{spam} + 53*{ham})").correct
    assert kinds(network.check(f"{spam} / ({spam} + {ham})")) == ["no_prior"]
    smoothed = exercise_on(sample("tennis"), TENNIS, m_estimate=Fraction(3))
    assert (kinds(smoothed.check("0.7954")), smoothed.question.method) == (
        ["no_smoothing"],
        "Naive Bayes, smoothed with m = 3",
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_the_calculation_and_its_blanks_agree_with_every_model(seed):
    dice = random.Random(seed)
    data = random_network(seed, 5 + seed, sizes=(2, 3)) if seed % 2 else sample("titanic")
    models = fit(data, Settings(alpha=Fraction(seed % 4, 2), learn=None if seed % 2 else "tan"))
    for shape in ("P({0})", "P({0}, {1})", "P({0} | {1}, {2})", "P({0} or {1} | not {2})", "P({0} | {1} or {2})"):
        variables = dice.sample(data.variables, 3)
        query = parse(shape.format(*(f'"{v.name}"="{dice.choice(v.values)}"' for v in variables)), data)
        for key, model in models.items():
            if not isinstance(expected := answer(model, query), Undefined):
                exercise = count_exercise(models, key, query)
                assert exercise.probability == expected.value
                blanks = [blank for step in exercise.steps for blank in step.blanks]
                assert blanks[-1].value == expected.value
                assert all(blank.check(blank.shown).correct for blank in blanks)
                assert not exercise.check("0.123456").correct


def test_steps_light_their_rows_and_explain_a_wrong_blank(tennis):
    titles = ["Score for Play=no", "Score for Play=yes", "Divide by the sum of both scores"]
    assert [step.title for step in tennis.steps] == titles
    *_, strong, score = tennis.steps[0].blanks
    assert (strong.label, strong.shown) == ("P(strong | no)", "3/5")
    rows = [row for row, _ in rows_of(sample("tennis"))]
    no = [at for at, row in enumerate(rows) if row[-1] == "no"]
    strong_no = [at for at in no if "strong" in rows[at]]
    assert tennis.question.short_text == "P(Play=no | sunny, cool, high, strong)"
    assert [list(rows.nonzero()[0]) for rows in strong.source.rows()] == [strong_no, no]
    assert strong.check("2/5").message == "2/5 is the share of weak. Count the rows with strong."
    assert "all the cases" in strong.check("3/14").message
    assert "is for Play=yes" in strong.check("3/9").message
    assert strong.check("4/5").message.startswith("The total is right")
    assert strong.check("3/8").message.startswith("The top is right")
    assert "lacks a factor P(no)" in score.check("0.0576").message


def test_a_completion_is_answered_with_a_value():
    exercise = exercise_on(sample("tennis"), TENNIS.replace("P(Play=no", "argmax P(Play"))
    assert [exercise.check(text).correct for text in ("No", "play = no", "yes")] == [True, True, False]
    assert not exercise.check("yes").mistakes
    with pytest.raises(InputError, match="value of Play"):
        exercise.check("0.79")
    two = exercise_on(sample("spam"), "argmax P(Free, Spam | Caps=Y)")
    assert [two.check(text).correct for text in ("Y, Y", "Spam=Y, Free=Y", "N, Y")] == [True, True, False]
    joint = exercise_on(sample("spam"), "argmax P(Spam | Caps=Y)", "joint")
    assert [step.blanks[-1].shown for step in joint.steps] == ["40/100", "4/100", "Y"]
    assert joint.probability == Fraction(40, 44)


def test_an_undefined_question_says_why():
    with pytest.raises(InputError, match="evidence has probability 0"):
        exercise_on(sample("tennis"), TENNIS, "joint")


def test_another_question_has_the_same_shape_and_no_flaw(tennis):
    seen = {tennis.question.text}
    for seed in range(8):
        other = tennis.another(seed, seen)
        assert other.question.query.variables == tennis.question.query.variables
        assert 0 < other.probability < 1
        seen.add(other.question.text)
    assert len(seen) == 9
    assert tennis.another(1).question.text == tennis.another(1).question.text
    with pytest.raises(InputError, match="no other question"):
        exercise_on(table_of("A", [(("x",), 1), (("y",), 1)]), "P(A=x)").another(0)


def random_corpus(seed):
    dice = random.Random(seed)
    words = {"a": "red red green blue pink", "b": "red green green blue blue grey tan"}
    return [(label, dice.choices(words[label].split(), k=dice.randint(4, 9))) for label in "aaaaaaabbbb"]


def classify(documents, message, slip=None):
    """P(a | message) with α = 1, as a student with this slip works it out."""
    vocabulary = {word for _, words in documents for word in words}
    used = [word for word in message if word in vocabulary or slip == "unknown_words_counted"]
    scores = []
    for label in "ab":
        own = [words for each, words in documents if each == label]
        counts = Counter(word for words in own for word in (set(words) if slip == "documents_counted" else words))
        everything = sum(len(words) for _, words in documents)
        total = {"documents_counted": len(own), "wrong_total": everything}.get(slip, counts.total())
        size = {"wrong_vocabulary": len(counts), "smoothing_denominator": 0}.get(slip, len(vocabulary))
        priors = {"no_prior": 1, "prior_from_words": Fraction(counts.total(), everything)}
        words = {"repeats_counted_once": set(used), "missed_feature": used[:-1], "prior_only": []}.get(slip, used)
        likelihood = math.prod(Fraction(counts[word] + 1, total + size) for word in words)
        scores.append(priors.get(slip, Fraction(len(own), len(documents))) * likelihood)
    return scores[0] if slip == "not_normalised" else scores[0] / sum(scores)


def fit_documents(documents, **settings):
    frame = pd.DataFrame([(label, " ".join(words)) for label, words in documents], columns=["label", "text"])
    return nbexplorer.fit_text(frame, label="label", text="text", **settings)


TEXT_SLIPS = ["unknown_words_counted", "documents_counted", "wrong_total", "wrong_vocabulary", "smoothing_denominator"]
TEXT_SLIPS += ["no_prior", "prior_from_words", "repeats_counted_once", "missed_feature", "prior_only", "not_normalised"]


@pytest.mark.parametrize("seed", range(3))
def test_each_slip_with_text_is_named(seed):
    documents, message = random_corpus(seed), "red red blue mauve grey"
    model = fit_documents(documents)
    assert model.check(message, classify(documents, message.split()), label="a")["correct"]
    for slip in TEXT_SLIPS:
        found = model.check(message, classify(documents, message.split(), slip), label="a")
        assert slip in [mistake["kind"] for mistake in found["mistakes"]]
    bernoulli = fit_documents(documents, model="bernoulli")
    other = bernoulli.predict(message)["P(a)"][0]
    assert bernoulli.check(message, other, label="a")["correct"]
    assert model.check(message, other, label="a")["mistakes"][0]["kind"] == "other_model"


@pytest.mark.slow
def test_steps_and_another_question_for_text():
    documents = [("a", ["red", "red", "blue"]), ("b", ["blue", "grey"]), ("a", ["pink"])]
    model = fit_documents(documents)
    exercise = text_exercise(model._classifier, "red red blue", "a")
    red = exercise.steps[0].blanks[1]
    assert (red.label, red.shown, red.times) == ("P(“red” | a)", "3/8", 2)
    assert [list(rows) for rows in red.source.rows()] == [[True, False, False], [True, False, True]]
    assert red.check("3/7").message == (
        "To get 3/7, you took only the class's own words (3) as the vocabulary. "
        "The vocabulary is the different words in all the documents (4)."
    )
    assert "the words of all the classes (6). Divide by the words of a (4), plus" in red.check("3/10").message
    first, second, third = exercise.another(0).question.message.split()
    assert first == second != third
    assert [model.check("red red blue", label)["correct"] for label in "ab"] == [True, False]
    with pytest.raises(InputError, match="linear"):
        fit_documents(documents, model="linear").check("red", "a")


def test_a_query_by_groups_is_posed_about_the_first_group():
    assert nbexplorer.fit(nbexplorer.load_sample("spam")).check("P(Spam=Y | Free)", "25/26")["correct"]


def test_normal_curves_can_be_checked_but_not_varied():
    people = pd.DataFrame({"Height": [1.0, 3.0, 4.0, 8.0], "Sex": list("ffmm")})
    with pytest.warns(nbexplorer.ReadingNotice):
        fitted = nbexplorer.fit(people, gaussian="Height")
    female, male = math.exp(-0.5), math.exp(-9 / 8) / 2  # at 3, under N(2, 1) and N(6, 4)
    assert fitted.check("P(Sex=f | Height=3)", f"{female / (female + male):.4f}")["correct"]
    with pytest.raises(InputError, match="no normal curves"):
        fitted.exercises("P(Sex=f | Height=3)")


@pytest.mark.parametrize(("event", "wrong"), [("Play=no or Play=yes", "0"), ("Play=no, Play=yes", "1")])
def test_the_complement_of_a_certain_or_impossible_event_has_no_class_to_name(event, wrong):
    feedback = exercise_on(sample("tennis"), f"P({event} | Outlook=sunny)").check(wrong)
    assert "is for the opposite event" in feedback.message


def test_a_candidate_that_the_evidence_rules_out_has_no_step():
    exercise = exercise_on(sample("tennis"), "argmax P(Outlook | Outlook!=rain)")
    assert [step.title for step in exercise.steps if "rain" in step.title] == []
    assert all(step.blanks for step in exercise.steps)


@pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
def test_values_with_commas_and_names_in_any_place_answer_a_completion():
    cases = pd.DataFrame({"Pay": ["$1,000", "$1,000", "$20"], "Day": ["mon", "mon", "tue"], "Kind": ["a", "a", "b"]})
    exercise = exercise_on(nbexplorer.fit(cases)._models.data, "argmax P(Pay, Day, Kind)")
    assert exercise.check('"$1,000", Day=mon, a').correct
    assert exercise.check('Kind=a, "$1,000", mon').correct
    with pytest.raises(InputError, match="in quotes"):
        exercise.check("$1,000, mon, a")


@pytest.mark.filterwarnings("ignore::nbexplorer.ReadingNotice")
def test_a_normal_curve_is_stated_and_its_step_gives_the_mean_and_variance():
    cases = pd.DataFrame({"Height": [5.5, 6.0, 6.5, 5.0, 5.2, 5.4], "Sex": list("mmmfff")})
    models = nbexplorer.fit(cases, gaussian="all", sample_variance=True)._models
    assert "a normal curve to Height. A variance divides by n − 1." in settings_text(models, ["naive_bayes"])
    exercise = count_exercise(models, "naive_bayes", parse("P(Sex=m | Height=5.7)", models.schema))
    density = exercise.steps[0].blanks[1]
    assert "the normal curve with mean 6 and variance 0.25" in density.source.advice
    assert density.check(f"{math.exp(-(0.3**2) / 0.5) / math.sqrt(0.5 * math.pi):.3f}").correct
