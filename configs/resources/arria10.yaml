# Carried over from a fit to earlier RTL, and moved as ice40up's has since; see docs/resources.md.
other: {lut: 1.17, ff: 0.99}
