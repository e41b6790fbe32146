"""Making sure that no launch has a warning, wherever it is made."""

from contextlib import contextmanager
from unittest import mock

from ascend_sim.runtime.run import Run


@contextmanager
def no_warnings():
    found, start = [], Run.__init__

    def start_and_keep(run, *args):
        start(run, *args)
        found.append(run.warnings)

    with mock.patch.object(Run, "__init__", start_and_keep):
        yield found
    assert [warning for warnings in found for warning in warnings] == []
