"""A module per notebook. Each view takes the run's `Context` and some results, and yields the blocks that show them.

A view called `paper` says what the paper reports, from the published figures alone. Its first paragraph stands by
itself. Every other view speaks of this run, and computes each word that depends on a number.
"""
