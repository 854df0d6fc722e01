# Written by `takt resources fit`; see docs/resources.md.
other: {lut: 0.9753, ff: 0.8158}
