"""`lexiplug index`."""

from pathlib import Path
from typing import Any

import click

from lexiplug.cli.shared.output import counted, printable
from lexiplug.cli.shared.sources import Reading, reading_options, source_argument
from lexiplug.errors import UsageError
from lexiplug.index.index import Index


@click.command("index", short_help="Save an index of a file or a folder, for fast searches.")
@source_argument
@click.argument("folder", type=click.Path(readable=False, path_type=Path))
@click.option("--update", is_flag=True, help="Add to the index in FOLDER. A document with a known id replaces it.")
@click.option("--overwrite", is_flag=True, help="Replace the whole index in FOLDER.")
@reading_options
def command(source: Path, folder: Path, update: bool, overwrite: bool, **settings: Any) -> None:
    """Index the documents of SOURCE into FOLDER, in bounded memory.

    An index that is already there is changed only with --update or --overwrite, and only once all of SOURCE is read.
    """
    reading, saved = Reading(**settings), Index.is_saved(folder)
    if update and overwrite:
        raise UsageError("give --update or --overwrite, not both")
    if Index.is_saved(source):
        raise UsageError(f"{source} is a saved index already; the documents come first: lexiplug index SOURCE FOLDER")
    if source.resolve() == folder.resolve():
        raise UsageError(f"the index needs a folder of its own, not {source} itself")
    if saved and not (update or overwrite):
        raise UsageError(f"{folder} already holds an index; add to it with --update, or replace it with --overwrite")
    summary = _update(source, folder, reading) if saved and update else _build(source, folder, reading, overwrite)
    click.echo(printable(summary))


def _build(source: Path, folder: Path, reading: Reading, overwrite: bool) -> str:
    with reading.documents(source) as documents:
        index = Index.build(folder, documents, reading.new_analyzer, overwrite=overwrite)
    corpus = index.snapshot().corpus
    about = f"{counted(corpus.token_count, 'token')} in {', '.join(corpus.fields)}; analyzer {reading.new_analyzer}"
    return f"Indexed {counted(corpus.size, 'document')} into {folder} ({about})."


def _update(source: Path, folder: Path, reading: Reading) -> str:
    index = reading.open_index(folder)
    before = len(index)
    with reading.documents(source) as documents:
        read = len(index.add(documents))
        index.save(folder)
    added = len(index) - before
    return f"Added {counted(added, 'document')} and replaced {read - added:,}; {folder} now holds {len(index):,}."
