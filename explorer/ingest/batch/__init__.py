"""How a batch of records becomes papers: staging.py, then regrouping.py, both led by storing.py.

record        One row of a file or of a service's reply.
version       A record as the index keeps it, with its source and position.
part          A version and its later corrections. Merging and splitting move whole parts.
entry         A stored paper with its parts. Its *key* is its row number in the database.
slot          A library's lasting name for a record. A new record in a slot replaces the old one.
staged part   A part while the batch is stored, which knows the entry that it came from, if any.
blocking key  A hash of an id, title, abstract or place in a journal. Only records that share one are compared.
block         The papers that have one blocking key.

For example, an index holds paper `ruiz24`, whose one part came from library.bib. A batch brings three records:

    1. library.bib's `ruiz24`, now with an abstract
    2. search.csv's `W77`, with the same DOI and title
    3. search.csv's `W78`, on another subject

Staging finds `ruiz24` by its id, and adds record 1 to its part as a second version. Records 2 and 3 become new parts.
Regrouping sees that record 2 shares blocks with `ruiz24`, so it has the identity rules compare them, and they make one
group. Record 3 shares no block, and is a group by itself. Storing then writes each group as one entry: `ruiz24` has two
parts and the alias `W77`, and `W78` is new. The report says 1 added and 2 updated, and lists the merge of record 2.
"""
