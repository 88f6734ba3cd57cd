"""Problems in other judges' formats, read in place. Each gives the same `Problem`."""
