"""On pathological text, the work grows in step with the size. Quadratic work would take minutes here."""

import time
import tracemalloc

import pytest

import lexiplug

SHAPES = {
    "one word": lambda size: "x" * size,
    "one accented word": lambda size: "é" * size,
    "marks out of order": lambda size: "a" + "\u0301\u0323" * (size // 2),
    "marks on an ideograph": lambda size: "茶" + "\u0301\uff9e\ufe0f\u0323" * (size // 4),
    "distinct words": lambda size: " ".join(f"{number:07x}" for number in range(size // 8)),
    "distinct long words": lambda size: " ".join(f"{number:039x}" for number in range(size // 40)),
    "one word repeated": lambda size: "ab " * (size // 3),
    "one sentence of ideographs": lambda size: "".join(chr(0x4E00 + n * n % 9973) for n in range(size // 5)),
    "separators": lambda size: "—" * size,
}


def index_and_search(text, analyzer="standard"):
    index = lexiplug.Index(analyzer)
    index.add(f"needle {text}")
    assert lexiplug.Engine(index).search("needle")[0].snippet().matches == ((0, 6),)


def growth(measure, shape, size):
    """What eight times the text costs, as a multiple."""
    small, large = shape(size // 8), shape(size)
    index_and_search(small[:1000])
    return measure(large) / measure(small)


def seconds(text, analyzer="standard"):
    started = time.process_time()
    index_and_search(text, analyzer)
    return max(time.process_time() - started, 0.02)


def peak_bytes(text):
    tracemalloc.start()
    try:
        index_and_search(text)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_time_and_memory_are_linear(shape):
    assert growth(seconds, shape, 1_000_000) < 32
    assert growth(peak_bytes, shape, 80_000) < 16


def test_a_function_whose_terms_are_not_in_the_text_is_linear():
    def unspelled(text):
        return [word if word == "needle" else "ac" for word in text.split()]

    assert growth(lambda text: seconds(text, unspelled), SHAPES["one word repeated"], 400_000) < 32
