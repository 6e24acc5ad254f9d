"""Splits Chinese and Japanese text in bulk. Its chunks are whole sentences, so analyzing each only once saves nothing.

No rule is stated here: the characters handled are those that `unicode` treats the same way in any company.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from lexiplug.analysis import unicode
from lexiplug.analysis.words import Spelled
from lexiplug.arrays import Ints, Mask

_UNKNOWN, _SEPARATOR, _ASCII_PART, _UNSPACED, _OTHER = range(5)
_SPACE = 32


def spell_out(chunks: list[str]) -> Spelled:
    """The words of the chunks that hold unspaced characters, and else only separators and lower-case ASCII."""
    points = np.frombuffer(" ".join([*chunks, ""]).encode("utf-32-le", "surrogatepass"), "<u4")
    kinds = _kinds_of(points)
    sizes = np.diff((points == _SPACE).nonzero()[0], prepend=-1)
    chosen = np.maximum.reduceat(kinds, sizes.cumsum() - sizes) == _UNSPACED
    kept, sizes = chosen.repeat(sizes), sizes[chosen]
    points, kinds = points[kept], kinds[kept]

    letter, unspaced = kinds == _ASCII_PART, kinds == _UNSPACED
    ends_word, starts_pair = unspaced | (letter & ~_next(letter)), unspaced & _next(unspaced)
    # Each character may write itself, a space, and its pair with the next character and another space.
    cells = np.full((len(points), 5), _SPACE, "<u4")
    cells[:, 0], cells[:, 2], cells[:-1, 3] = points, points, points[1:]
    written = np.stack([letter | unspaced, ends_word, starts_pair, starts_pair, starts_pair], 1)
    text = cells.compress(written.ravel()).tobytes().decode("utf-32-le")

    words = np.stack([ends_word, starts_pair], 1).ravel().nonzero()[0]
    counts = np.diff(words.searchsorted(2 * sizes.cumsum()), prepend=0)
    return Spelled(chosen, text, 1 - (words & 1), counts)


def _next(mask: Mask) -> Mask:
    return np.append(mask[1:], False)[: len(mask)]


@functools.cache
def _kinds() -> NDArray[np.uint8]:
    """By code point, filled in as they are met."""
    return np.zeros(0x110000, np.uint8)


def _kinds_of(points: Ints) -> NDArray[np.uint8]:
    table = _kinds()
    new = list(set(points[table.take(points) == _UNKNOWN].tolist()))
    table[new] = [_kind_of(chr(point)) for point in new]
    return table.take(points)


def _kind_of(character: str) -> int:
    if not unicode.joins_words(character):
        return _SEPARATOR
    if character.isascii():
        return _ASCII_PART
    return _UNSPACED if unicode.is_unspaced(character) and unicode.is_plain(character) else _OTHER
