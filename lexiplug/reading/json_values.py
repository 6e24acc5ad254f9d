"""JSON Lines and JSON arrays. Both are values one after another, so one reader streams them, whatever the name."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from lexiplug import limits
from lexiplug.documents import BODY
from lexiplug.reading.files import BYTE_ORDER_MARK, LineError, Record, too_long, wrong_encoding

_CHUNK = 1 << 16
_LONGEST_TOKEN = 16
"""A fault this near the end of the text so far may be only a word or an escape that is cut short."""
_NEXT = re.compile(rf"[^ \t\n{BYTE_ORDER_MARK}]")
# Python and pandas write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else float(name))


def json_records(stream: TextIO) -> Iterator[Record]:
    """Each object, whether it stands alone or in an array. A bare string is a text."""
    cursor = _Cursor(stream)
    if cursor.peek() == "[":
        yield from _array(cursor)
        if cursor.peek():
            raise LineError(cursor.line, "more follows the array; in JSON Lines, each line is an object")
    while cursor.peek():
        yield cursor.record()


def _array(cursor: "_Cursor") -> Iterator[Record]:
    cursor.at += 1
    while cursor.peek() not in ("]", ""):
        yield cursor.record()
        if cursor.peek() == ",":
            cursor.at += 1
        elif cursor.peek() not in ("]", ""):
            raise LineError(cursor.line, "not valid JSON: expected a comma or ] after an item of the array")
    if not cursor.peek():
        raise LineError(cursor.line, "not valid JSON: the file ends before the array's closing ]")
    cursor.at += 1


class _Cursor:
    """A place in a stream. Only the text from the current value on is held."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._text = stream, ""
        self.at = self._counted = 0
        self.line = 1

    def peek(self) -> str:
        """Skip white space, and give the next character; "" at the end."""
        while not (found := _NEXT.search(self._text, self.at)):
            self.at = len(self._text)
            if not self._read_more():
                return ""
        self.at = found.start()
        self._count_lines()
        return found[0]

    def record(self) -> Record:
        value = self._value()
        if type(value) is dict:
            return self.line, value
        if type(value) is str:
            if self._text.startswith(":", self.at):
                raise LineError(self.line, "not valid JSON: a key stands outside any object")
            return self.line, {BODY: value}
        raise LineError(self.line, f"expected a JSON object or string, not {json.dumps(value)[:40]}")

    def _value(self) -> Any:
        while True:
            try:
                value, self.at = _DECODER.raw_decode(self._text, self.at)
                return value
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or len(self._text) - error.pos < _LONGEST_TOKEN
                fault = self._fault(error)
                if not (cut_short and self._read_more()):
                    raise fault from None
            except RecursionError:
                raise LineError(self.line, f"nested deeper than the limit of {limits.METADATA_DEPTH} levels") from None
            except ValueError:
                raise LineError(self.line, "a number has too many digits") from None

    def _fault(self, error: json.JSONDecodeError) -> LineError:
        near = self._text[error.pos : error.pos + 30]
        if "\0" in near[:2]:
            return LineError(self.line, wrong_encoding(self._stream.encoding))
        problem = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        if near.startswith("\n") or not near:
            return LineError(self.line, "not valid JSON: the line ends in the middle of a value")
        further = self._text.count("\n", self.at, error.pos)
        place = f" on line {self.line + further}" if further else ""
        return LineError(self.line, f"not valid JSON: {problem} at {near.splitlines()[0]!r}{place}")

    def _count_lines(self) -> None:
        self.line += self._text.count("\n", self._counted, self.at)
        self._counted = self.at

    def _read_more(self) -> bool:
        """At least doubles what is held, so that parsing a long value again and again takes linear time."""
        self._count_lines()
        held = len(self._text) - self.at
        if held > limits.RECORD_CHARACTERS:
            raise too_long(self.line)
        more = self._stream.read(min(max(_CHUNK, held), limits.RECORD_CHARACTERS + 1 - held))
        self._text, self.at, self._counted = self._text[self.at :] + more, 0, 0
        return bool(more)
