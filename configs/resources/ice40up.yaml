# Written by `takt resources fit`; see docs/resources.md.
other: {lut: 1.01, ff: 0.82}
