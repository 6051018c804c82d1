"""What training keeps of a corpus.

Tagged sentences (`sentence`) come in, and `Counts` go out. Every stage estimates its tables from
those counts. Start reading at `counts`.
"""
