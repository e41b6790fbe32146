"""`python -m ascend_sim`, the same as the `ascend-sim` command."""

import sys

from ascend_sim.course.cli import main

if __name__ == "__main__":
    sys.exit(main())
