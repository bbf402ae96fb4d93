"""Bytes -> rows. Whatever holds a table, `inputs` reads it as batches of rows under our own column names."""
