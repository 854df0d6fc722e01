# Written by `takt resources fit`; see docs/resources.md.
other: {lut: 1.001, ff: 0.82}
