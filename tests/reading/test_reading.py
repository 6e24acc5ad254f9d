import csv
import gzip
import io
import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiplug import DataError, Document, UsageError, limits, read_documents
from lexiplug.reading import json_values, repeats
from lexiplug.reading.records import read_records

CLEAN = [
    Document("1", "plum jam, très bon", {"title": "Jam"}, {"year": 2020}),
    Document("2", 'a "fig" roll', {"title": "Roll"}),
]
CSV = 'id,title,text,year\n1,Jam,"plum jam, très bon",2020\n2,Roll,"a ""fig"" roll",\n'
SEMICOLONS = 'id;title;text;year\n1;Jam;plum jam, très bon;2020\n2;Roll;"a ""fig"" roll";\n'
RECORDS = [
    {"id": 1, "title": "Jam", "text": "plum jam, très bon", "year": 2020},
    {"id": 2, "title": "Roll", "text": 'a "fig" roll'},
]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
FORMS = {
    "plain.csv": CSV,
    "UPPER.CSV": CSV.replace("id,title,text", "Doc ID, TITLE ,Body"),
    "semicolons.csv": SEMICOLONS,
    "sep-line.csv": "sep=;\n" + SEMICOLONS,
    "tabs.csv": SEMICOLONS.replace(";", "\t"),
    "title-rows.csv": "Recipes, by year\nExported today,,,\n\n" + CSV,
    "blank-rows.csv": CSV.replace("\n2", "\n,,,\n  \n2") + "\n\n",
    "short-row.csv": CSV.removesuffix(",\n"),
    "total.csv": CSV + "Total,,,2020\n",
    "joined.csv": CSV.replace("\n2", "\n\ufeffid,title,text,year\n2"),
    "quoted.tsv": SEMICOLONS.replace(";", "\t"),
    "bare.tsv": 'id\ttitle\ttext\tyear\n1\tJam\tplum jam, très bon\t2020\n2\tRoll\ta "fig" roll\t\n',
    "plain.jsonl": JSONL,
    "blank-lines.ndjson": JSONL.replace("\n", "\n\n"),
    "float-ids.jsonl": JSONL.replace(": 1,", ": 1.0,"),
    "beir.jsonl": JSONL.replace('"id"', '"_id"').replace('"year": 2020', '"metadata": {"year": 2020}'),
    "lines.json": JSONL,
    "array.json": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2, ensure_ascii=False),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents(tmp_path / name, **options))

    return read


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_clean_documents_however_it_is_saved(read, name):
    text = FORMS[name]
    for saved in (text, "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.rstrip("\n")):
        assert read(name, saved) == CLEAN
    assert read(name + ".gz", gzip.compress(text.encode())) == CLEAN
    assert read(name, text.encode("utf-16"), encoding="utf-16") == CLEAN


@pytest.mark.parametrize(("name", "line"), [("plain.csv", 2), ("plain.jsonl", 1), ("indented.json", 5)])
def test_another_encoding_is_refused_by_line_and_read_when_named(read, name, line):
    saved = FORMS[name].encode("cp1252")
    with pytest.raises(DataError, match=rf"{name}, line {line}: the text is not in utf-8.*--encoding"):
        read(name, saved)
    assert read(name, saved, encoding="cp1252") == CLEAN


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.txt", "a.md"])
def test_utf_16_never_passes_for_utf_8(read, name, encoding):
    with pytest.raises(DataError, match="--encoding"):
        read(name, '{"text": "plum"}\n'.encode(encoding))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": oops}\n', "line 3: not valid JSON: expecting value at 'oops}'"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n{"text": "c"}\n', "line 2: not valid JSON: the line ends"),
        ("a.jsonl", '{"text": "a"\n{"text": "b"}\n', "line 1: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n"text": "b"}\n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n["b", "c"]\n', "line 2: expected a JSON object"),
        ("a.jsonl", '["1", "a"]\n["2", "b"]\n', "line 2: more follows the array"),
        ("a.jsonl", '{"text": "a"}\n12\n', "line 2: expected a JSON object"),
        ("a.jsonl", '{"text": "a"}\n{"txt": "b"}\n', "line 2: there is no text column among 'txt'"),
        ("a.jsonl", '{"title": "a", "review": "b"}\n', "no text column among 'title', 'review'.*--text-column"),
        ("a.jsonl", '{"text": "a"}\n{"text": {"en": "b"}}\n', "line 2: 'text' must be text"),
        ("a.jsonl", '{"id": 7, "text": "a"}\n\n{"id": "7", "text": "b"}', "line 3: the id '7' .* on line 1"),
        ("a.jsonl", '{"id": 7, "text": "a"}\n{"text": "b"}', "line 1 has one and line 2 has none"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 100_000, "line 1: nested deeper"),
        ("a.json", '[\n{"text": "a"},\n{"text": "b"}\n', "ends before the array's closing"),
        ("a.json", '[\n{"text": "a"}\n{"text": "b"}]', "line 3: not valid JSON: expected a comma"),
        ("a.json", '{"description": "mine", "data": [{"text": "a"}]}', "holds its documents under 'data'"),
        ("a.json", '{"text": ["a", "b"], "year": [1, 2]}', "a whole column under each key"),
        ("a.csv", 'id,text\n1,"two\nlines"\n1,b\n', "line 4: the id '1' .* on line 2"),
        ("a.csv", "id,text\n1,a\n,b\n", "line 2 has one and line 3 has none"),
        ("a.csv", "id,text\n1,a, b\n", "line 2: expected 2 cells.*needs quotes"),
        ("a.csv", "id,text\n1,a\n2\n", "line 3: expected 2 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: a cell that starts with a quote"),
        ("a.csv", "id,text,text\n1,a,b\n", "line 1: 2 columns are named 'text'"),
        ("a.csv", "Reviews\nid,kind,review\n1,text,a\n", "no text column among 'id', 'kind', 'review'"),
        ("a.tsv", "1\tplum\n2\tfig\n", "--header id,text"),
        ("a.tsv", 'id\ttext\n1\t"a\n2\tb\n3\tc"\n', "line 2: .*raw-tsv"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode(), mtime=0)[:-9], "damaged"),
        ("a.xlsx", "PK", "cannot tell the format"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_named(read, name, content, message):
    with pytest.raises(DataError, match=f"{name}.*{message}|{message}.*{name}"):
        read(name, content)


@pytest.mark.parametrize("again", [5, 9, 23])
def test_an_id_that_comes_again_much_later_names_both_lines(read, monkeypatch, again):
    monkeypatch.setattr(repeats, "BLOCK", 4)
    monkeypatch.setattr(repeats, "hash", len, raising=False)  # Equal hashes alone are no repeat.
    rows = "id,text\n" + "".join(f"{number},plum\n" for number in range(again))
    assert len(read("a.csv", rows)) == again
    with pytest.raises(DataError, match=f"a.csv, line {again + 2}: the id '1' .* on line 3"):
        read("a.csv", rows + "1,fig\n")


def test_named_columns_go_before_the_usual_ones(read):
    options = {"id_column": "KEY", "text_column": "review", "title_column": "name", "field_columns": ["tags"]}
    found = read("a.csv", "id,key,name,text,review,tags\n1,k,N,t,r,x y\n", **options)
    assert found == [Document("k", "r", {"title": "N", "tags": "x y"}, {"id": 1, "text": "t"})]


@pytest.mark.parametrize("name", ["plain.csv", "plain.jsonl"])
@pytest.mark.parametrize("option", ["id_column", "text_column", "title_column", "field_columns"])
def test_a_named_column_must_exist(read, name, option):
    with pytest.raises(DataError, match="there is no column 'nope'"):
        read(name, FORMS[name], **{option: "nope"})


def test_a_table_with_no_header_and_no_quoting(read):
    found = read("a.tsv", '1\t"a\n2\tb"\n', header=["id", "text"], format="raw-tsv")
    assert found == [Document("1", '"a'), Document("2", 'b"')]


def test_cells_become_numbers_only_where_they_plainly_are(read):
    (document,) = read("a.csv", "id,text,a,b,c,d,e,f,g\n007,x,007,-12,4.50,TRUE,12e3,1.5E+03,1.234\n")
    assert document.id == "007"
    assert document.metadata == {"a": "007", "b": -12, "c": 4.5, "d": True, "e": "12e3", "f": 1500, "g": 1.234}
    assert read("a.csv", "text;a;b\nx;1.234;4,5\n")[0].metadata == {"a": "1.234", "b": "4,5"}


def test_json_values_of_other_types(read):
    content = '{"id": 123456789012345678901234, "title": 1984, "text": ["a b", "c"], "x": NaN}\n{"id": 2, "text": null}'
    first, second = read("a.jsonl", content)
    assert first == Document("123456789012345678901234", "a b\nc", {"title": "1984"}, {"x": None})
    assert second == Document("2", "")


@pytest.mark.parametrize(("name", "content"), [("a.json", '["plum", "fig"]'), ("a.txt", "plum\n\nfig\n")])
def test_bare_texts_are_documents_without_ids(read, name, content):
    assert read(name, content) == [Document(None, "plum"), Document(None, "fig")]


@pytest.mark.parametrize(("name", "content"), [("a.json", "[]"), ("a.jsonl", ""), ("a.csv", ""), ("a.csv", "id,text")])
def test_an_empty_file_holds_no_documents(read, name, content):
    assert read(name, content) == []


def test_a_folder_gives_its_visible_text_files_by_path(tmp_path):
    files = {"b.md": "\ufeff# Jam\r\n\r\nplum", "sub/a.TXT": "# fig", ".git/c.md": "x", ".d.md": "x", "e.png": "x"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    assert list(read_documents(tmp_path)) == [
        Document("b.md", "plum", {"title": "Jam"}),
        Document("sub/a.TXT", "# fig"),
    ]
    with pytest.raises(UsageError, match="no columns"):
        read_documents(tmp_path, text_column="body")
    (tmp_path / "corpus.jsonl").write_bytes(JSONL.encode())
    assert list(read_documents(tmp_path)) == CLEAN


def test_a_folder_without_text_files_is_refused(tmp_path):
    with pytest.raises(DataError, match="holds no text file"):
        list(read_documents(tmp_path))


@pytest.mark.parametrize(
    ("name", "start", "row"),
    [("a.json", "[", '"plum jam",'), ("a.jsonl", "", '"plum"\n'), ("a.csv", "text\n", "plum\n")],
)
def test_reading_streams(tmp_path, name, start, row):
    (tmp_path / name).write_text(start + row * 500_000)
    reports = []
    documents = read_documents(tmp_path / name, progress=lambda *report: reports.append(report))
    assert len(list(itertools.islice(documents, 3))) == 3
    done, total = reports[-1]
    assert 0 < done < total / 5


@pytest.mark.parametrize(("name", "start"), [("a.jsonl", '"a"\n"'), ("a.csv", "text\n"), ("a.txt", "a\n")])
def test_a_record_past_the_limit_is_refused(read, monkeypatch, name, start):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100_000)
    with pytest.raises(DataError, match="line 2: the record is past the limit of 100,000"):
        read(name, start + "x" * 500_000 + '"')


VALUES = st.recursive(st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(), st.lists)


@given(st.lists(st.dictionaries(st.text(), VALUES, max_size=3), max_size=4), st.integers(1, 9), st.booleans())
def test_json_is_read_the_same_wherever_the_chunks_end(records, chunk, array):
    lines = [json.dumps(record) for record in records]
    text = "[" + ",\n".join(lines) + "]" if array else "\n".join(lines)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_CHUNK", chunk)
        assert list(json_values.json_records(io.StringIO(text))) == list(enumerate(records, 1))


@given(st.lists(st.text('ab ,;"|\né', min_size=1).map(str.strip).filter(bool), max_size=5), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [record["text"] for _, record in read_records(path, expected=["text"])] == texts
