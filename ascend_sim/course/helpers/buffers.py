"""Tensors, queues and copies: `gm_tensor` from lesson 02, and the others from lesson 06."""

import ascend_sim as asc
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.address import GlobalAddress

VECIN, VECOUT = asc.TPosition.VECIN, asc.TPosition.VECOUT


def gm_tensor(address: GlobalAddress, n: int | None = None) -> asc.GlobalTensor:
    """`n` elements of GM. With no `n`, the tensor reaches to the end of the array."""
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address, n)
    return tensor


def scratch(pipe: asc.TPipe, dtype: DataType, count: int) -> asc.LocalTensor:
    """A tensor of `count` elements in UB, for values in between."""
    buffer = asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(buffer, count * dtype.sizeof())
    return buffer.get(dtype)


def queue(pipe: asc.TPipe, position: asc.TPosition, buffers: int, nbytes: int) -> asc.TQue:
    """A queue with `buffers` buffers of `nbytes` each."""
    que = asc.TQue(position, 1)
    pipe.init_buffer(que, buffers, nbytes)
    return que


def load(inq: asc.TQue, gm: asc.GlobalTensor, count: int) -> asc.LocalTensor:
    """Copy `count` elements into UB. Give the tensor to `inq.free_tensor` after use."""
    tensor = inq.alloc_tensor(gm.dtype)
    asc.data_copy_pad(tensor, gm, asc.DataCopyExtParams(1, count * gm.dtype.sizeof(), 0, 0, 0))
    inq.enque(tensor)
    return inq.deque(gm.dtype)


def store(outq: asc.TQue, gm: asc.GlobalTensor, tensor: asc.LocalTensor, count: int) -> None:
    """Copy out `count` elements of a tensor from `outq.alloc_tensor`, and free it."""
    outq.enque(tensor)
    tensor = outq.deque(gm.dtype)
    asc.data_copy_pad(gm, tensor, asc.DataCopyExtParams(1, count * gm.dtype.sizeof(), 0, 0, 0))
    outq.free_tensor(tensor)
