"""From text to terms with positions."""
