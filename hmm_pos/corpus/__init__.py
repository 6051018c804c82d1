"""What training keeps of a corpus.

Tagged sentences (`sentence`) come in, and `Counts` go out. Every stage estimates its tables from
those counts; only the rescorer also needs a sample of `passages`. Start reading at `counts`.
"""
