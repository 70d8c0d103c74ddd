"""Reading corpora, scoring files of new documents, and printing the results.

A corpus is read in three stages. `sources` gives rows of cells, with `splitting` for plain text; the rules in `layout`
find the header, the labels and the texts; `documents` builds the corpus, and `checks` says what looks misread.
"""
