"""
A frozen transformer such as XLM-R, in NumPy. Its lower layers lie once on the machine, named by
their checksum, and every model that reads their states shares them.
"""
