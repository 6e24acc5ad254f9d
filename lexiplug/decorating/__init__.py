"""What decorators share: forwarding, reranking by pools, a caller's own search, and term proximity."""
