import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lexiplug_snowball import lexiplug_analyzers, stemming

import lexiplug

LANGUAGES = sorted(lexiplug_analyzers())


@pytest.mark.parametrize(
    ("spec", "text", "terms"),
    [
        ("english", "The walkers are Walking in their boots", "walker walk boot"),
        ("english", "the dog's DOG’S U.S.'s café's", "dog dog u s cafe"),
        ("english", "O'Sullivan isn't 's'", "o sullivan isn t s"),
        ("english", "résumés resumes 绿茶", "resum resum 绿 绿茶 茶"),
        ("english:stop_words=[]", "the cats", "the cat"),
        ("english:min_length=3", "an ox ate", "ate"),
        ("french", "continuées continuer", "continu continu"),
        ("french:stop_words=[Les,où]", "les maisons où ou", "maison ou"),
        ("german", "Häuser Haus", "haus haus"),
        ("spanish", "canción canciones", "cancion cancion"),
        ("russian", "книги книгами", "книг книг"),
        ("turkish", "KIZLAR kızlar İPLER", "kız kız ip"),
    ],
)
def test_terms(spec, text, terms):
    assert lexiplug.analyzer(spec).terms(text) == terms.split()


def test_stop_words_keep_their_positions_and_possessives_take_none():
    tokens = lexiplug.analyzer("english").tokens("Kim's boots are red")
    assert tokens == [("kim", 0, 0, 3), ("boot", 1, 6, 11), ("red", 3, 16, 19)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_analyzer_comes_back_from_its_spec_and_from_a_pickle(language):
    analyzer = lexiplug.analyzer(language)
    terms = analyzer.terms("walking häuser книги")
    for copy in lexiplug.analyzer(lexiplug.spec_of(analyzer)), pickle.loads(pickle.dumps(analyzer)):
        assert copy == analyzer
        assert copy.terms("walking häuser книги") == terms


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(["english", "turkish"]) | st.sampled_from(LANGUAGES), st.text("as'’ Sieéİ茶ыαـ\u0301\ud800"))
def test_queries_documents_and_snippets_get_the_same_terms(language, text):
    analyzer, vocabulary = lexiplug.analyzer(language), lexiplug.Vocabulary()
    (block,) = analyzer.scan([text], vocabulary)
    tokens = analyzer.tokens(text)
    assert analyzer.terms(text) == [token.term for token in tokens] == [list(vocabulary)[n] for n in block.terms]
    assert block.positions.tolist() == [token.position for token in tokens]


def test_many_words_at_once_get_the_terms_of_one_at_a_time():
    analyzer = lexiplug.analyzer("french:stop_words=[le],min_length=2")
    words = ["le", "à", "journées", *(f"mot{number}s" for number in range(2000))]
    assert analyzer.terms(" ".join(words)) == [term for word in words for term in analyzer.terms(word)]


def test_a_huge_word_is_left_whole():
    word = "ay" * 500_000 + "ing"
    assert lexiplug.analyzer("english").terms(word) == [word]


def test_the_memory_of_words_is_bounded(monkeypatch):
    monkeypatch.setattr(stemming, "MEMO_WORDS", 10)
    memo = stemming.Memo(lambda words: [word.upper() for word in words])
    assert [memo[f"w{number}"] for number in range(25)] == [f"W{number}" for number in range(25)]
    assert len(memo) <= 10


def test_threads_get_the_serial_results(monkeypatch):
    monkeypatch.setattr(stemming, "MEMO_WORDS", 10)
    index = lexiplug.Index("english")
    index.add(f"walking {'ab' * number}ings" for number in range(40))
    engine, queries = lexiplug.Engine(index), [f"{'ab' * (number % 40)}ing walked" for number in range(400)]
    serial = [list(engine.search(query).ids) for query in queries]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert [list(hits.ids) for hits in pool.map(engine.search, queries)] == serial
    finally:
        sys.setswitchinterval(interval)
