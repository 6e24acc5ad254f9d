"""Users' files as streams: `records` gives the rows of any format, and `documents` makes documents of them."""
