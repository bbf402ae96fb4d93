"""Results in, pages out: the sentences, tables and figures of the book. No statistics are done here."""
