"""What the host's half of a program can get wrong, each with its kind and its words."""

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import HOST_MEMORY_FAULTS, NO_COMPILE
from ascend_sim.i18n import N_
from ascend_sim.runtime.actor import Words

Mistake = tuple[Kind | WarningKind, Words]

_REFUSED = N_("the call returns an error code and does nothing.")
_RACES = N_("a launch returns at once, so the two overlap, and the data may be old or incomplete.")

NO_DEVICE: Mistake = (
    WarningKind.UNDOCUMENTED,
    (
        N_("the device is used before one has been chosen."),
        N_("the call fails, unless a configuration file names a default device."),
        N_("start with aclInit(nullptr) and aclrtSetDevice(0)."),
    ),
)
NOT_WAITED_FOR: Mistake = (
    WarningKind.UNSYNCHRONISED,
    (
        N_("`{name}` is used while earlier work on it may still be running."),
        _RACES,
        N_("call aclrtSynchronizeStream(stream) first: a copy or a free does not wait by itself."),
    ),
)
TWO_STREAMS: Mistake = (
    WarningKind.UNSYNCHRONISED,
    (
        N_("`{name}` is used while another stream may still be working on it."),
        _RACES,
        N_("use one stream, or order the two with aclrtRecordEvent and aclrtStreamWaitEvent."),
    ),
)
NOT_WRITTEN: Mistake = (
    WarningKind.UNWRITTEN,
    (
        N_(
            "{count:,} B of `{name}` are copied to the host, but nothing has written {missing:,} "
            "of them, from byte {first:,} on."
        ),
        N_("there is no error, and those bytes hold whatever was there before."),
        N_("check that the blocks and tiles cover every element, the remainder too."),
    ),
)
STREAM_IN_THE_MIDDLE: Mistake = (
    Kind.OPERAND,
    (
        N_("a launch has its stream in the second place, but that belongs in the third."),
        N_("it does not compile, or the kernel does not run on that stream."),
        N_("write <<<blocks, 0, stream>>>."),
    ),
)
LAUNCH_SIZE: Mistake = (
    Kind.OPERAND,
    (
        N_("a launch asks for {blocks:,} blocks and {dynamic_ub:,} B of dynamic UB."),
        N_("the launch fails."),
        N_("ask for 1 to {most:,} blocks, and for 0 B or more."),
    ),
)
HOST_POINTER: Mistake = (
    Kind.CRASH,
    (
        N_("`{parameter}` of {kernel} gets an address that is not in the device's memory."),
        HOST_MEMORY_FAULTS,
        N_("take the memory with aclrtMalloc, and copy the data there with aclrtMemcpy."),
    ),
)
NOT_LAUNCHED: Mistake = (
    Kind.OPERAND,
    (
        N_("{kernel} is a kernel, but is called as an ordinary function."),
        NO_COMPILE,
        N_("launch it, as in {kernel}<<<blocks, 0, stream>>>(...)."),
    ),
)
NO_HANDLE: Mistake = (
    Kind.OPERAND,
    (
        N_("this {type} was never created, or has been destroyed."),
        N_("the call returns an error code, or the program crashes."),
        N_("make it with {create} first, and destroy it after its last use."),
    ),
)
NOT_RECORDED: Mistake = (
    Kind.OPERAND,
    (
        N_("the time of an event is asked for, but the event has not been recorded."),
        _REFUSED,
        N_("call aclrtRecordEvent for both events first."),
    ),
)
NO_BYTES: Mistake = (
    Kind.OPERAND,
    (
        N_("0 B of memory are asked for."),
        _REFUSED,
        N_("test the size first, and use a null pointer if it is 0."),
    ),
)
TOO_MUCH_MEMORY: Mistake = (
    Kind.UNSUPPORTED,
    (
        N_(
            "{size:,} B more are asked for, but the simulator holds at most {most:,} B, in at "
            "most {buffers:,} allocations."
        ),
        N_("a device has more memory than that; this is a limit of the simulator."),
        N_("use smaller arrays, or call aclrtFree for those that are no longer needed."),
    ),
)
NOT_TAKEN: Mistake = (
    Kind.OPERAND,
    (
        N_("{free} gets a pointer that {take} has not given, or that has been freed already."),
        _REFUSED,
        N_("free each pointer once: aclrtFree is for the device, and aclrtFreeHost for the host."),
    ),
)
FREED: Mistake = (
    Kind.CRASH,
    (
        N_("`{name}` is used after it was freed."),
        N_("that memory may already have been handed out again, for other data."),
        N_("call aclrtFree once, after the last use."),
    ),
)
PAST_MAXIMUM: Mistake = (
    Kind.BOUNDS,
    (
        N_("{count:,} B are to be written, but the destination is said to hold {most:,} B."),
        _REFUSED,
        N_("give the destination's size as the second argument. Both sizes are in bytes."),
    ),
)
PAST_THE_END: Mistake = (
    Kind.BOUNDS,
    (
        N_("{count:,} B are used from byte {start:,} of an allocation of {size:,} B."),
        N_("the call fails, or silently reaches other data."),
        N_("check both sizes. Each is in bytes: the number of elements times sizeof their type."),
    ),
)
