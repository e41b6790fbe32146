"""A vector core's four pipes."""

from ascend_sim.trace.regions import Role

# Plain numbers, because they index clocks on every instruction.
S, V, MTE2, MTE3 = PIPES = range(4)
PIPE_NAMES = ("scalar", "vec", "mte2", "mte3")
PIPE_LABELS = ("S", "V", "MTE2", "MTE3")

# The pipe that fills a queue's buffers, and the one that empties them.
QUEUE_PIPES = {
    Role.VECIN: (MTE2, V),
    Role.VECOUT: (V, MTE3),
    Role.VECCALC: (V, V),
    Role.VECIN_TO_VECOUT: (MTE2, MTE3),
}

# For each pipe of one block, the serial of the last instruction known to be complete.
VectorClock = tuple[int, ...]
