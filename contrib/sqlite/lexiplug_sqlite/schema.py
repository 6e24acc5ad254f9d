"""How an FTS5 table was declared, and which part of a document each column is."""

import re
from collections.abc import Mapping, Sequence

import attrs

import lexiplug
from lexiplug_sqlite.database import Database

BODY = "text"
_USUAL_BODIES = (BODY, "body", "content")
_OPTIONS = ("tokenize", "content", "content_rowid", "columnsize", "detail")
_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)|((?:"[^"]*")+|(?:'[^']*')+|(?:`[^`]*`)+|\[[^\]]*\]|[\w$\x80-\U0010ffff]+|\S)""", re.S
)


@attrs.frozen
class Table:
    name: str
    columns: Sequence[str]
    unindexed: Sequence[str]
    tokenize: str = "unicode61"
    content: str | None = None
    """The external content table, or "" if it is contentless."""
    content_rowid: str = "rowid"
    columnsize: str = "1"
    detail: str = "full"

    @classmethod
    def read(cls, database: Database, name: str) -> "Table":
        """From the database that is attached as `source`."""
        statements = dict(database.run("SELECT name, sql FROM source.sqlite_master WHERE type = 'table'"))
        declared = {table: arguments for table, sql in statements.items() if (arguments := _fts5_arguments(sql))}
        if (found := _find(name, [*declared])) is None:
            others = ", ".join(map(repr, declared)) or "none"
            raise lexiplug.UsageError(f"{database.subject}: there is no such FTS5 table; the database has {others}")
        # FTS5 accepts any start of an option's name.
        options = {
            option: words[2]
            for words in declared[found]
            if len(words) == 3 and (option := next((one for one in _OPTIONS if one.startswith(words[0].lower())), None))
        }
        columns = [words for words in declared[found] if len(words) in (1, 2)]
        return cls(found, [words[0] for words in columns], [words[0] for words in columns if words[1:]], **options)

    @property
    def lack(self) -> str | None:
        """Why it cannot be ranked."""
        if not "full".startswith(self.detail.lower()):
            return f"with detail={self.detail} it keeps neither term frequencies nor positions"
        if self.columnsize == "0":
            return "with columnsize=0 it keeps no document lengths"
        return None if len(self.unindexed) < len(self.columns) else "it has no indexed column"


@attrs.frozen
class Layout:
    id: str | None
    """None stands for the rowid."""
    fields: Mapping[str, str]
    """Each field's column: the body, and then the others by name."""
    metadata: Sequence[str]

    @classmethod
    def of(
        cls, table: Table, available: Sequence[str], id: str | None, text: str | None, metadata: Sequence[str]
    ) -> "Layout":
        indexed = [column for column in table.columns if column not in table.unindexed]
        usual = next(filter(None, (_find(name, indexed) for name in _USUAL_BODIES)), indexed[0])
        body = usual if text is None else _chosen("text", text, indexed)
        if body != BODY and BODY in indexed:
            raise lexiplug.UsageError(f"{BODY!r} is the name of the body, so the column of that name must be the body")
        fields = {BODY: body} | {column: column for column in sorted(indexed) if column != body}
        id = None if id is None else _chosen("id", id, available)
        more = [_chosen("metadata", name, available) for name in metadata]
        return cls(id, fields, [*dict.fromkeys([*(column for column in table.unindexed if column != id), *more])])


def _fts5_arguments(statement: str) -> list[list[str]]:
    """The words of each argument of CREATE VIRTUAL TABLE name USING fts5(…); none for another statement."""
    tokens = [*filter(None, _TOKEN.findall(statement))]
    head = [_unquoted(token).lower() for token in tokens[:7]]
    if head[1:2] + head[4:] != ["virtual", "using", "fts5", "("]:
        return []
    arguments: list[list[str]] = [[]]
    for token in tokens[7:-1]:
        if token == ",":
            arguments.append([])
        else:
            arguments[-1].append(_unquoted(token))
    return arguments


def _unquoted(token: str) -> str:
    if token[0] == "[":
        return token[1:-1]
    return token[1:-1].replace(2 * token[0], token[0]) if token[0] in "\"'`" else token


def _find(name: str, names: Sequence[str]) -> str | None:
    """SQL's names ignore case."""
    return name if name in names else next((one for one in names if one.lower() == str(name).lower()), None)


def _chosen(option: str, name: str, columns: Sequence[str]) -> str:
    if (found := _find(name, columns)) is None:
        raise lexiplug.UsageError(f"{option} must be one of the columns {', '.join(map(repr, columns))}; got {name!r}")
    return found
