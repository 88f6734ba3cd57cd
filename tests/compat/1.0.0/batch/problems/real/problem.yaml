checker: {type: float, tolerance: 1e-4}
