"""
Training a network that began as a base, in NumPy. Arrays in, arrays out, and no files.

Each part's forward pass returns its result and its own backward function. The weights keep the
names that `runtime` and the AllenNLP plugin know them by, and the tests hold every gradient to
PyTorch's.
"""
