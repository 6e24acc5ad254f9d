"""How plugins are declared, named, found and configured."""
