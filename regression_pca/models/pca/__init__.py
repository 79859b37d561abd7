"""Principal component analysis: the steps before it, the decomposition, and ways of reading it."""
