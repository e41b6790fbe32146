"""Who is running. Each block or thread is a greenlet, and each greenlet has its own context."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

# A `runtime.block.Block`, a `runtime.thread.Thread`, or None on the host.
running_actor: ContextVar[Any] = ContextVar("running_block", default=None)
