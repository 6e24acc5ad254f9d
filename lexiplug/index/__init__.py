"""Documents, postings and statistics: counts, never scores."""
