"""One module a command, named after it.

A module's docstring is its help. It defines `configure(parser)`, which adds its arguments, and
`run(args, report)`. `--help` imports them all, so each imports its engines inside `run`.
"""
