r"""Results in, pages out: the sentences, tables and figures of the book. No statistics are done here.

A `Text` block and a notebook's Markdown cell are written in Markdown that reads well in JupyterLab too:

    another page     [the next chapter](04_formatting.ipynb), [your own votes](../book/manual/own-votes.md)
    a citation       [Bradley and Terry (1952)](../book/references.md#bradley1952), by its key in references.bib
    an equation      $$ p = \sigma(x) \tag{model} $$, in a paragraph of its own, gets a number
    a link to it     equation [(model)](#equation-model)
    a table, figure  `sv.ref(name)`, which writes [“name”](#exhibit-name)
"""
