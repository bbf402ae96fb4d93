"""A module per section: each analysis takes an `Arena` and returns a frozen result that lists its figures."""
