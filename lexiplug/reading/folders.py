"""Text and Markdown files, each one document."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from lexiplug import limits
from lexiplug.documents import Document
from lexiplug.errors import DataError
from lexiplug.reading.files import BYTE_ORDER_MARK, Progress, open_text, unreadable, wrong_encoding

MARKUP_SUFFIXES = (".md", ".markdown", ".mdx", ".rst")
_SUFFIXES = (".txt", ".text", *MARKUP_SUFFIXES)
_HEADING = re.compile(r"\s*# +(.*)\n*")


def folder_documents(folder: Path, encoding: str, progress: Progress | None) -> Iterator[Document]:
    """The text files at any depth, but for hidden ones, each with its path in the folder as its id."""
    paths = sorted(_text_files(folder))
    if not paths:
        raise DataError(f"{folder} holds no text file ({', '.join(_SUFFIXES)}); to read a file of documents, name it")
    for done, path in enumerate(paths, 1):
        yield file_document(path, path.relative_to(folder).as_posix(), encoding)
        if progress:
            progress(done, len(paths))


def file_document(path: Path, name: str, encoding: str) -> Document:
    """A Markdown heading on the first line is the title."""
    with open_text(path, encoding) as stream:
        text = stream.read(limits.DOCUMENT_CHARACTERS + 1)
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise DataError(f"{path} is past the limit of {limits.DOCUMENT_CHARACTERS:,} characters for a document")
    if "\0" in text:
        raise DataError(f"{path} holds a NUL character, so it is binary or {wrong_encoding(encoding)}")
    text = text.removeprefix(BYTE_ORDER_MARK)
    if path.suffix.lower() in MARKUP_SUFFIXES and (heading := _HEADING.match(text)):
        return Document(name, text[heading.end() :], {"title": heading[1].strip()})
    return Document(name, text)


def _text_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise unreadable(error.filename, error)

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in files if name.lower().endswith(_SUFFIXES) and not name.startswith("."))
        yield from filter(Path.is_file, paths)
