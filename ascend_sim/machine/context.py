"""Which block is running. Each block is a greenlet, and each greenlet has its own context."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

# A `runtime.block.Block`, or None on the host.
running_block: ContextVar[Any] = ContextVar("running_block", default=None)
