"""Each rule of the corpus reader: an input on which it fires, and one on which it must not."""

import csv
import gzip
import io
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbexplorer.core.basics.errors import InputError
from nbexplorer.io import export
from nbexplorer.io.corpora.detection import looks_like_messages
from nbexplorer.io.corpora.options import CorpusOptions
from nbexplorer.io.corpora.reader import read_corpus
from nbexplorer.present.documents import corpus_sheet
from tests.io.test_text_reading import ROWS, lines, notices, rows

CLASSES = ("ham", "spam")
ARFF = "% mail\n@relation mail\n@attribute words string\n@attribute kind {ham,spam}\n@data\n" + lines("'{1}',{0}\n")
QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")

    def save(content, name="corpus.txt"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / name

    return save


@pytest.fixture(scope="module")
def read(save):
    def read(content, name="corpus.txt", classes=None, /, **options):
        return read_corpus(save(content, name), CorpusOptions(**options), classes)

    return read


# Dividing text into cells


def test_well_formed_quotes_between_tabs_enclose_cells(read):
    text = 'label\ttext\na\t"say ""hi""\nand\ngo"\n"b"\t"one\ttwo"\na\tplain\n'
    assert rows(read(text)) == [("a", 'say "hi"\nand\ngo'), ("b", "one\ttwo"), ("a", "plain")]


@pytest.mark.parametrize(
    "texts",
    [
        ['"never closed', "plain", "more"],
        ['"Hello" she said', '"whole"', "more"],
        ['"whole"', 'a 5" disk', "more"],
        ['"opens here', "between", 'closes here"'],
    ],
)
@pytest.mark.parametrize("pattern", ["{0}\t{1}\n", "{1}\t{0}\n"])
def test_stray_quotes_between_tabs_are_text(read, texts, pattern):
    documents = list(zip("aba", texts, strict=True))
    assert rows(read("".join(pattern.format(*each) for each in documents))) == documents


def test_fasttext_labels_lose_their_prefix(read):
    assert rows(read(lines("__label__{} {}\n"))) == rows(read(lines("{1}\t__label__{0}\n"))) == ROWS
    reading = read("__label__a __label__b one, two\n__label__b three\nno label\n")
    assert rows(reading) == [("a", "one, two"), ("b", "three"), ("", "no label")]
    assert "1 line with several labels, first on line 1" in notices(reading)
    assert rows(read(lines("__label__{} {}\n"), "new.txt", CLASSES)) == ROWS


def test_a_text_that_mentions_a_fasttext_label_is_not_fasttext(read):
    assert rows(read("a,use __label__x\nb,two\na,three\n")) == [("a", "use __label__x"), ("b", "two"), ("a", "three")]


def test_a_chosen_space_splits_once(read):
    text = 'Ask  Is it "far , or near ?\nTell It is\nOther so\n'
    assert rows(read(text, separator=" ")) == [("Ask", 'Is it "far , or near ?'), ("Tell", "It is"), ("Other", "so")]
    assert rows(read(lines("{} {}\n", "label text\n"), separator=" ")) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        lines('"{n}" "{}" "{}"\n', '"label" "text"\n'),
        lines("{n} {} {}\n", "id label text\n") + "4 ham ok\n",
        lines("{1} {0}\n", "text label\n") + "ok ham\n",
    ],
)
def test_a_chosen_space_gives_more_columns_where_quotes_or_a_header_show_them(read, text):
    assert rows(read(text, separator=" "))[:4] == ROWS


def test_a_chosen_space_takes_no_word_from_new_documents_without_labels(read):
    assert read(lines("{1}\n"), "new.csv", CLASSES, separator=" ").corpus.texts == tuple(text for _, text in ROWS)


def test_a_label_and_a_space_are_found_without_a_setting(read):
    reading = read(lines("{} {}\n"))
    assert (rows(reading), reading.is_doubtful) == (ROWS, True)
    assert rows(read("A:b one two\nA:c three\n", "new.txt", ("A:b", "A:c"))) == [("A:b", "one two"), ("A:c", "three")]
    assert read("LOC:city Where , then ?\nNUM:date When , if so ?\n").corpus.classes == ("LOC:city", "NUM:date")
    by_class = "".join(f"{label} word {n}, and {n} more\n" for label in "ab" for n in range(300))
    assert read(by_class).corpus.classes == ("a", "b")


@pytest.mark.parametrize("separator", [",", ", ", "\t", ";"])
def test_texts_that_start_alike_are_not_labels(read, separator):
    documents = [("1", "i love it"), ("0", "i hate it"), ("1", "so very good"), ("0", "so very bad")]
    assert rows(read("".join(f"{text}{separator}{label}\n" for label, text in documents))) == documents


@pytest.mark.parametrize(
    "text", ["What is it\nHow is it\nWhat was it\nHow was it\n", "one a\ntwo b\nthree c\nfour d\n"]
)
def test_prose_has_no_labels(read, text):
    with pytest.raises(InputError, match="needs two"):
        read(text)
    assert read(text, "new.txt", CLASSES).corpus.texts == tuple(text.splitlines())


def test_json_is_refused_but_a_text_that_starts_with_a_brace_is_not(read):
    with pytest.raises(InputError, match="holds JSON"):
        read('[{"label": "a", "text": "b"}]')
    assert rows(read("{so} it goes\ta\nand on\ta\n"))[0] == ("a", "{so} it goes")


@pytest.mark.parametrize("pattern", ["{} {}\n", "{};{}\n", "__label__{} {}\n"])
def test_skipped_lines_are_left_out_of_every_kind_of_text(read, pattern):
    assert rows(read(lines(pattern, "My mail\nof last week\n"), skip=2)) == ROWS


# The header and the columns


def test_a_title_is_left_out_but_not_a_first_document_without_a_label_among_many(read):
    assert "above the table: “My mail”" in notices(read(lines("{}\t{}\n", "My mail\n")))
    assert len(read("first words\nham\tone two\nnor here\nnor there\nham\tthree four\n", separator="\t").corpus) == 5


@pytest.mark.parametrize(
    ("first", "is_header"),
    [
        ("kind\tmessage", True),
        ("class\twords", True),
        ("v1\tv2", True),
        ("spam\tmessage", False),
        ("ham\thello", False),
        ("other\tfar too many words for a name", False),
    ],
)
def test_a_first_row_is_a_header_only_if_it_is_unlike_the_documents(read, first, is_header):
    assert read(lines("{}\t{}\n", f"{first}\n")).options.header is is_header


def test_a_number_before_each_row_is_a_column_only_if_the_header_is_short_of_it(read):
    assert read(lines("{n}\t{}\t{}\n", "label\ttext\n")).columns == ("V1", "label", "text")
    assert read(lines("{}\t{}\tmore\n", "label\ttext\n")).columns == ("label", "text")


def test_the_texts_are_found_by_name_before_length_unless_they_repeat(read):
    assert read(lines("{0}\tnote {n}\t{1}\n", "label\tmessage\tlonger\n")).options.text == "message"
    assert read("label\tsubject\tlonger\n" + lines("{0}\tmail\t{1}\n") * 5).options.text == "longer"


def test_the_labels_are_found_by_name_and_else_by_fewest_values(read):
    body = "".join(f"{n % 3}\t{n % 2}\tsame\tsome words {n}\n" for n in range(12))
    assert read(f"topic\tb\tc\ttext\n{body}").options.label == "topic"
    reading = read(f"a\tb\tc\ttext\n{body}")
    assert "The labels are in “b” (not “a” or “c”)" in notices(reading)


def test_new_documents_are_labelled_only_by_a_column_of_known_classes(read):
    assert read(lines("x\t{}\t{}\n"), "new.tsv", CLASSES).options.label == "V2"
    assert read(lines("x\t{1}\n"), "new.tsv", CLASSES).options.label is None


def test_a_sparse_column_is_joined_to_the_text_only_if_it_has_no_name(read):
    body = "a\tone two\t\nb\tthree four\tfive\na\tsix seven\t\nb\teight nine\t\n"
    assert read(f"label\ttext\t\n{body}").corpus.texts[1] == "three four\tfive"
    assert read(f"label\ttext\tnote\n{body}").corpus.texts[1] == "three four"


def test_labels_that_differ_by_a_dotted_capital_are_one_and_different_words_are_not(read):
    assert read("indirim\ta b\nİndirim\tc d\nindirim\te f\nindir\tg h\n").corpus.classes == ("indir", "indirim")


# Signs of misreading


def test_hundreds_of_sentences_for_labels_are_called_a_misread(read):
    def corpus(label, size):
        return "label\ttext\n" + "".join(f"{label.format(n)}\tsome words\n" for n in range(size)) * 3

    assert "seems to be misread" in notices(read(corpus("this is sentence {}", 200)))
    with pytest.raises(InputError, match=r"Too many classes.*misread"):
        read(corpus("this is sentence {}", 1_100))
    assert notices(read(corpus("card_lost_or_stolen_{}", 200))) == notices(read(corpus("a long class {}", 30))) == ""


def test_labels_that_seldom_repeat_are_doubted_unless_they_are_few(read):
    assert "30 different labels" in notices(read("".join(f"c{n}\tsome more words\n" for n in range(30)), label="1"))
    assert "different" not in notices(read("".join(f"c{n}\tsome more words\n" for n in range(9)), label="1"))


def test_a_text_of_several_lines_swallows_no_row(read):
    assert "seems to join" not in notices(read('ham,a b\nspam,"one\nthen, two"\nspam,c d\nham,e f\n'))


def test_a_spreadsheet_error_is_pointed_out_but_not_a_hashtag(read):
    assert "Line 5 has the spreadsheet error #NAME?" in notices(read(lines("{}\t{}\n") + "ham\t#NAME?\n"))
    assert "error" not in notices(read(lines("{}\t{}\n") + "ham\t#NAME? me\n"))


# Folders and formats


def test_system_files_are_no_documents(tmp_path):
    system = ["a/Desktop.ini", "a/Thumbs.db", "b/~$notes.txt", "__MACOSX/a/1.txt", "desktop.ini"]
    for name in [*system, "a/desktop.txt", "b/thumbs"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"\xff\xfe\0" if name in system else name.encode())
    reading = read_corpus(tmp_path, CorpusOptions())
    assert rows(reading) == [("a", "a/desktop.txt"), ("b", "b/thumbs")]
    assert notices(reading).startswith("Left out system files: Desktop.ini")
    assert len(reading.notices) == 1


def test_arff_takes_its_texts_from_a_string_and_its_labels_from_the_last_nominal(read):
    assert rows(read(ARFF, "a.arff")) == ROWS
    head = "@relation r\n@attribute day {mon}\n@attribute f {x,y}\n@attribute s string\n@attribute z {p,q,r}\n@data\n"
    reading = read(head + "mon,x,'it\\'s',p\nmon,y,b,q, {3}\nmon,x,c,?\nmon,y,?,r\n", "a.arff")
    assert rows(reading) == [("p", "it's"), ("q", "b"), ("", "c"), ("r", "")]
    assert "weights" in notices(reading)
    assert reading.columns == ("day", "f", "s", "z")


def test_arff_without_strings_is_no_corpus(read):
    with pytest.raises(InputError, match="no string attribute"):
        read("@relation r\n@attribute a {x,y}\n@attribute b {p,q}\n@data\nx,p\n", "a.arff")


@pytest.mark.parametrize(("text", "name"), [(lines("{}\t{}\n"), "a.tsv.gz"), (ARFF, "a.arff.gz")])
def test_gzip_is_unpacked(read, text, name):
    assert rows(read(gzip.compress(text.encode()), name)) == ROWS


def test_an_opendocument_sheet_is_a_corpus(read):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = f'<table:table table:name="Mail">{lines(f"<table:table-row>{cell * 2}</table:table-row>")}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    reading = read(packed.getvalue(), "a.ods")
    assert (rows(reading), reading.options.sheet) == (ROWS, "Mail")


def test_a_stata_file_is_labelled_by_its_value_labels(tmp_path):
    frame = pd.DataFrame(ROWS, columns=["kind", "words"]).astype({"kind": "category"})
    frame.to_stata(path := tmp_path / "a.dta", write_index=False)
    assert rows(read_corpus(path, CorpusOptions())) == ROWS


def test_a_frames_index_and_its_columns_of_lists_are_ignored():
    frame = pd.DataFrame(ROWS, list("wxyz"), ["a", "b"]).assign(tokens=[["x"]] * 4)
    assert rows(read_corpus(frame, CorpusOptions(label="1", text="2"))) == ROWS


def test_an_exported_tab_separated_corpus_reads_back(tmp_path):
    frame = pd.DataFrame([*ROWS, ("ham", '"quoted"\nover\tlines')], columns=["label", "text"])
    export.save(corpus_sheet(read_corpus(frame, CorpusOptions()).corpus), path := tmp_path / "a.tsv")
    assert rows(read_corpus(path, CorpusOptions())) == list(frame.itertuples(index=False))


# Offering to open as text


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (lines('{},"{}"\n', "label,text\n"), "a.csv"),
        (lines("__label__{} {}\n"), "a.txt"),
        (ARFF, "a.arff"),
        (gzip.compress(lines("{1}\t{0}\n").encode()), "a.gz"),
        ("".join(f'{n % 2},"long {"word " * 900}\n{n}"\n' for n in range(90)), "a.csv"),
    ],
    ids=range(5),
)
def test_labelled_messages_are_recognised(save, content, name):
    assert looks_like_messages(save(content, name))


@pytest.mark.parametrize(
    "content",
    [
        "Outlook,Play,count\nsunny,no,3\nsunny,yes,2\nrain,no,2\nrain,yes,3\n",
        "Answer,Group\n" + "I agree with this,a\nI do not agree,b\n" * 5,
        "When,Group\n" + "".join(f"2024-01-{n} 10:30,{n % 2}\n" for n in range(1, 9)),
        "a,b,c,d,e,Name\n" + "".join(f"{n % 2},x,y,z,1,Mr. Owen Harris {chr(65 + n)}\n" for n in range(9)),
        "".join(f"line {chr(65 + n)} of a letter, and so on and on\n" for n in range(9)),
        b"\xff\xfe\x00",
        "",
    ],
    ids=range(7),
)
def test_tables_and_unreadable_files_are_not_messages(save, content):
    assert not looks_like_messages(save(content, "a.csv"))


def test_a_missing_file_is_not_messages(tmp_path):
    assert not looks_like_messages(tmp_path / "gone.csv")


# Properties


@QUICK
@given(st.lists(st.text('ab "\t\n,', min_size=1).map(lambda text: f'x "{text} y'), min_size=2, max_size=6))
def test_whatever_a_csv_writer_saves_between_tabs_reads_back(read, texts):
    documents = [("ab"[n % 2], text) for n, text in enumerate(texts)]
    csv.writer(saved := io.StringIO(), delimiter="\t").writerows([("label", "text"), *documents])
    assert rows(read(saved.getvalue(), separator="\t")) == documents


WHOLE = {
    "quoted.tsv": lines('{}\t"{}\n""so"""\n', "label\ttext\n").encode(),
    "commas.csv": lines('{n},{},"{}"\n', "Title\nid,label,text\n").encode(),
    "fasttext.txt": lines("__label__{} {}\n").encode(),
    "space.label": lines("{} {}\n").encode(),
    "mail.arff": ARFF.encode(),
    "mail.tsv.gz": gzip.compress(lines("{}\t{}\n").encode(), mtime=0),
}
JUNK = st.sampled_from([b"", b'"', b"\t", b"\n", b"\r", b" ", b",", b"\0", b"\xff", b"'", b"{", b"__label__", b"\x1c"])
DAMAGE = st.lists(st.tuples(st.integers(0, 200), st.sampled_from([0, 1, 5, 200]), JUNK), max_size=5)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "separator": st.sampled_from(" \t,"),
        "header": st.booleans(),
        "skip": st.integers(0, 9),
        "label": st.sampled_from("123"),
    },
)


@pytest.mark.parametrize("name", WHOLE)
@QUICK
@given(damage=DAMAGE, options=OPTIONS, classes=st.sampled_from([None, CLASSES]))
def test_a_damaged_file_gives_documents_or_an_input_error(save, name, damage, options, classes):
    content = WHOLE[name]
    for start, length, junk in damage:
        content = content[:start] + junk + content[start + length :]
    path = save(content, name)
    looks_like_messages(path)
    try:
        reading = read_corpus(path, CorpusOptions(**options), classes)
    except InputError:
        return
    sizes = {len(reading.corpus.labels), *(len(column.cells) for column in reading.others)}
    assert sizes == {len(reading.corpus.texts)} != {0}
