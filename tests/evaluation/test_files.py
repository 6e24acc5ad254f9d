import pytest

import lexiplug

GRADES = {"1": {"a": 2, "b": 0}, "2": {"c": 1}}
TEXTS = {"1": "plum jam, runny", "2": "fig"}
QRELS = {
    "beir.tsv": "query-id\tcorpus-id\tscore\r\n1\ta\t2\r\n1\tb\t0\r\n2\tc\t1\r\n",
    "trec.qrels": "# assessed twice\n1 0 a 2\n1  0 b 0\n\n2 Q0 c 1\n1 0 a 2\n",
    "bare.tsv": "\ufeff1\ta\t2\n1\tb\t0\n2\tc\t1",
    "sheet.csv": 'Our judgments\n\nRelevance;Query ID;"Doc ID";Note\n2.0;1;a;x\n0;1;b;\n1;2;c;\n',
    "rows.jsonl": '{"qid": 1, "doc_id": "a", "rel": 2}\n{"qid": 1, "doc_id": "b", "rel": 0}\n{"qid": 2.0, "did": "c"}',
    "nested.json": '{\n"1": {"a": 2, "b": 0},\n"2": {"c": 1}}',
}
QUERIES = {
    "beir.jsonl": '{"_id": "1", "text": "plum jam, runny", "metadata": {}}\n{"_id": 2, "text": "fig"}\n',
    "bare.tsv": "1\tplum jam, runny\n2\tfig\n",
    "sheet.csv": 'ID,Query\n1,"plum jam, runny"\n2,fig\n',
}


@pytest.fixture
def read(tmp_path):
    def read(qrels, queries=QUERIES["bare.tsv"], names=("qrels", "queries")):
        paths = [tmp_path / f"{place}-{name}" for place, name in enumerate(names)]
        for path, text in zip(paths, (qrels, queries or ""), strict=True):
            path.write_bytes(text.encode())
        return lexiplug.read_judgments(paths[0], queries and paths[1])

    return read


@pytest.mark.parametrize("qrels", QRELS)
@pytest.mark.parametrize("queries", QUERIES)
def test_every_form_reads_the_same(read, qrels, queries):
    judgments = read(QRELS[qrels], QUERIES[queries], (qrels, queries))
    assert (judgments.grades, judgments.queries) == (GRADES, TEXTS)


def test_a_table_of_query_texts_needs_no_other_file(read):
    assert read("query,document\nplum jam,a\nplum jam,b\n", None).grades == {"plum jam": {"a": 1, "b": 1}}


def test_a_bare_query_that_is_a_column_name_is_no_header(read):
    assert read("1 0 a 1\n2 0 a 1", "1\tfig\n2\tquestion\n").queries == {"1": "fig", "2": "question"}


@pytest.mark.parametrize(
    ("qrels", "message"),
    [
        ("1 0 a 2\n1 0 b\n", "line 2: expected"),
        ("1 Q0 a 1 9.5 run\n", "line 1: expected"),
        ("1 0 a high\n", "line 1: a grade is a number"),
        ("qid,did,score\n1,a,\n", "line 2: the grade is empty"),
        ("qid,did,stars\n1,a,0\n", "there is no grade"),
        ("1 0 a 2\n1 0 a 1\n", "graded both 2 and 1"),
        ("q1 0 a 2\n", "ids like 'q1', and the queries have ids like '1'"),
        ("", "no judgments"),
    ],
)
def test_a_fault_is_named(read, qrels, message):
    with pytest.raises(lexiplug.DataError, match=message):
        read(qrels)


def test_two_queries_cannot_share_an_id(read):
    with pytest.raises(lexiplug.DataError, match="line 2: the id '1'"):
        read("1 0 a 1", "1\tplum\n1\tfig\n")


def test_an_unknown_split_lists_the_known(sample):
    with pytest.raises(lexiplug.UsageError, match="choose from: test"):
        lexiplug.read_judgments(sample, split="dev")
