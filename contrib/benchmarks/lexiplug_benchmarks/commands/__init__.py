"""One module a command, named after it.

A module's docstring is its help. It defines `configure(parser)`, which adds its arguments, and
`run(args, report)`. All are imported on every run, so each imports its engines inside `run`.
"""
