# The weights of terms.csv are this family's.
other: {lut: 1, ff: 1}
