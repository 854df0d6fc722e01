# Carried over from a fit to earlier RTL; see docs/resources.md.
other: {lut: 1.049, ff: 1.017}
