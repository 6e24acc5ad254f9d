import json

from lexiplug_benchmarks.__main__ import main
from lexiplug_benchmarks.builders import SIDES


def test_every_side_builds_an_index_and_two_of_them_save_it(tmp_path):
    rows = [{"_id": f"d{n}", "title": f"w{n % 7}", "text": f"plum w{n % 5} jam"} for n in range(30)]
    (tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    assert main(["indexing", str(tmp_path), "--rounds", "1", "--json", str(tmp_path / "out.json")]) == 0
    builds, requests = (table["rows"] for table in json.loads((tmp_path / "out.json").read_text("utf-8"))["tables"])
    assert {row["side"] for row in builds} == set(SIDES)
    assert {row["side"] for row in builds if "saved MB" in row} == {"lexiplug", "tantivy, stored text"}
    assert [row["words a document"] for row in requests] == [10, 30, 100]
