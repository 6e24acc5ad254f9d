"""What the commands have in common: options, output, progress and the reporting of failures."""
