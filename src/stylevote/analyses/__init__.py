"""The analyses that several notebooks or a command share, and the algorithms that have tests of their own."""
