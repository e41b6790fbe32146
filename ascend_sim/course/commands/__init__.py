"""One module for each command of `ascend-sim`, each with a function `run`."""
