"""An index on disk: memory-mapped, checksummed, data-only files, and a manifest that commits them atomically."""
