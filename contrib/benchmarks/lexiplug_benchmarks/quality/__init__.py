"""The measurements behind docs/quality.md, and the page itself."""
