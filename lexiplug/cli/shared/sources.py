"""SOURCE: a saved index, a file of documents or a folder of text files."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
import click

from lexiplug.cli.shared.options import analyzer_option, encoding_option, together
from lexiplug.cli.shared.progress import progress_bar
from lexiplug.documents import Document
from lexiplug.errors import UsageError
from lexiplug.index.index import Index
from lexiplug.lookup import analyzer, spec_of
from lexiplug.reading.documents import read_documents
from lexiplug.reading.records import FORMATS

source_argument = click.argument("source", type=click.Path(readable=False, path_type=Path))

reading_options = together(
    analyzer_option,
    click.option("--id-column", metavar="NAME", help="The column of ids, if it has an unusual name."),
    click.option("--text-column", metavar="NAME", help="Likewise, the column of text."),
    click.option("--title-column", metavar="NAME", help="Likewise, the column of titles."),
    click.option("--field-column", "field_columns", metavar="NAME", multiple=True, help="A further column to search."),
    click.option("--header", metavar="NAME,NAME", help="The columns of a table that has no header row."),
    click.option("--format", type=click.Choice(FORMATS), help="The file's format, if its name does not say."),
    encoding_option,
)


@attrs.frozen
class Reading:
    """The values of `reading_options`."""

    analyzer: str | None = None
    id_column: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    field_columns: tuple[str, ...] = ()
    header: str | None = None
    format: str | None = None
    encoding: str = "utf-8"

    @property
    def new_analyzer(self) -> str:
        return "standard" if self.analyzer is None else self.analyzer

    def open_index(self, folder: Path) -> Index:
        index = Index.open(folder)
        if self.analyzer is not None and analyzer(self.analyzer) != index.analyzer:
            raise UsageError(f"{folder} has the analyzer {spec_of(index.analyzer)}; another one needs a new index")
        return index

    @contextlib.contextmanager
    def documents(self, source: Path) -> Iterator[Iterator[Document]]:
        """The stream of documents. A progress bar stays up until the block ends."""
        settings: dict[str, Any] = attrs.asdict(self)
        del settings["analyzer"]
        settings["header"] = [name.strip() for name in self.header.split(",")] if self.header else ()
        with progress_bar(f"Indexing {source.name}") as progress:
            yield read_documents(source, progress=progress, **settings)
