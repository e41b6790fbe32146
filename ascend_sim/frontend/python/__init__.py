"""The front end for Python kernels. No other part of the simulator reads frames or bytecode."""
