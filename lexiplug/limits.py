"""The largest inputs that lexiplug accepts. Anything larger is refused before work starts."""

DOCUMENT_CHARACTERS = 50_000_000
ID_CHARACTERS = 4_096
FIELDS = 64
METADATA_DEPTH = 32
QUERY_CHARACTERS = 200_000
SPEC_CHARACTERS = 100_000
SPEC_DEPTH = 16
