"""What users search with: engines, their options and their hits."""
