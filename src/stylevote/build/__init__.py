"""From the book's sources and a set of parameters to a folder that holds the book."""
