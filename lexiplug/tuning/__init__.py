"""Parameter searches, and what they are worth on queries that took no part in the choice."""
