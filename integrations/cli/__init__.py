"""The `hmm-pos` command."""

import os

# No command multiplies big matrices, and BLAS's threads are slow to start. NumPy reads this
# when it is imported, so `main` would be too late.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
