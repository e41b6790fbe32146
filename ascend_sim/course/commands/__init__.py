"""One module for each command of `ascend-sim`."""
