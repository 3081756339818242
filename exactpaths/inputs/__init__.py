"""What users hold (names, matrices, observations, symbols), checked and made exact."""
