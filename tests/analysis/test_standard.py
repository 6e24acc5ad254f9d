import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiplug

STANDARD = lexiplug.analyzer("standard")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        pytest.param("where's the 3/4 {inch} valve?", "where s the 3 4 inch valve", id="punctuation separates"),
        pytest.param("a_b c-d e\0f g\xa0h i’j k🐈l m\ud800n", "a b c d e f g h i j k l m n", id="all else separates"),
        pytest.param("b12 42nd ٤٢", "b12 42nd ٤٢", id="digits are part of a word"),
        pytest.param("किताब पानी", "किताब पानी", id="marks do not split a word"),
        pytest.param("The walking dogs of a C", "the walking dogs of a c", id="no stemming and no stop words"),
        pytest.param("ＡＢＣ ﬁn x² ½ Ⅷ", "abc fin x2 1 2 viii", id="NFKC"),
        pytest.param("Straße ΟΔΟΣ οδος İİ ПРИВЕТ", "strasse οδοσ οδοσ ii привет", id="case folding"),
        pytest.param(
            "café cafe\u0301 Ångström Việt ἀρχή", "cafe cafe angstrom viet αρχη", id="Latin and Greek accents"
        ),
        pytest.param("йод ёж и\u0306 שָׁל", "йод ёж й שָׁל", id="other scripts keep their marks"),
        pytest.param("绿茶好", "绿 绿茶 茶 茶好 好", id="characters and pairs"),
        pytest.param("绿茶，好", "绿 绿茶 茶 好", id="no pair across a separator"),
        pytest.param("用Linux内核", "用 linux 内 内核 核", id="a word within unspaced text"),
        pytest.param("ｶﾞｽ か\u3099ー", "ガ ガス ス が がー ー", id="kana with their voicing"),
        pytest.param("⼈葛\U000e0100", "人 人葛 葛", id="radicals and variants are their ideographs"),
        pytest.param("한국어 \u1112\u1161\u11ab", "한국어 한", id="Korean has spaces"),
        pytest.param("?! \u0301", "", id="no word"),
    ],
)
def test_terms(text, terms):
    assert STANDARD.terms(text) == terms.split()
    assert [token.term for token in STANDARD.tokens(text)] == terms.split()


def test_thai_am_is_one_vowel_however_it_is_written():
    assert STANDARD.terms("น้ำ") == STANDARD.terms("น้\u0e4d\u0e32") != STANDARD.terms("น้า")


def test_a_pair_shares_the_position_of_its_first_character():
    assert STANDARD.tokens("a 绿茶 b") == [
        ("a", 0, 0, 1),
        ("绿", 1, 2, 3),
        ("绿茶", 1, 2, 4),
        ("茶", 2, 3, 4),
        ("b", 3, 5, 6),
    ]


def test_min_length_drops_short_words_but_keeps_their_positions_and_ideographs():
    tokens = lexiplug.analyzer("standard:min_length=2").tokens("vitamin C é pills 茶")
    assert [token[:2] for token in tokens] == [("vitamin", 0), ("pills", 3), ("茶", 4)]


@given(st.text(st.characters(categories=["L", "N", "M", "Zs", "P"])))
def test_offsets_refer_to_the_original_text(text):
    for token in STANDARD.tokens(text):
        assert token.term in STANDARD.terms(text[token.start : token.end])


@given(st.text("aeEoAιΑи \u0301\u0323\u0308\u0306éệöйがか\u3099한कि"))
def test_composed_and_decomposed_text_give_the_same_terms(text):
    assert STANDARD.terms(unicodedata.normalize("NFC", text)) == STANDARD.terms(unicodedata.normalize("NFD", text))


@pytest.mark.parametrize(
    ("texts", "query", "ids"),
    [
        (["我喜欢绿茶", "今天下雨"], "绿茶", ["0"]),
        (["我喜欢绿茶", "今天下雨"], "茶", ["0"]),
        (["किताब पानी", "कि ता ब"], "किताब", ["0"]),
        (["vitamin D", "vitamin C"], "vitamin C", ["1", "0"]),
    ],
)
def test_searches(texts, query, ids):
    index = lexiplug.Index()
    index.add(texts)
    assert list(lexiplug.Engine(index).search(query).ids) == ids


def test_the_gap_between_fields_is_distance_and_not_length():
    index = lexiplug.Index()
    index.add(
        [
            lexiplug.Document("a", "red fox", {"title": "fox", "note": ["fox"]}),
            lexiplug.Document("b", "", {"title": "old fox"}),
        ]
    )
    snapshot = index.snapshot()
    assert snapshot.lengths.tolist() == [4, 2]
    assert snapshot.positions("fox").tolist() == [1, 102, 203, 1]
    assert {field: tf.tolist() for field, tf in snapshot.field_counts("fox").items()} == {
        "text": [1, 0],
        "note": [1, 0],
        "title": [1, 1],
    }
