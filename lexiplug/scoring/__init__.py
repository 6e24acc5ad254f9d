"""What a scorer sees, and what it must give back."""
