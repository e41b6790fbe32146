// A scalar load is answered with its whole line of 64 B, so that its neighbours need not wait.
//
// This changes no result and no time. Every load still goes to the simulator, to be checked and
// charged, and a line is known only until the next call that is not a scalar access.
#pragma once

namespace ascend_sim {

constexpr size_t LINE_BYTES = 64, LINES_KNOWN = 256, BUFFERS_KNOWN = 64;

struct KnownLine { uintptr_t address; uint64_t epoch; unsigned char bytes[LINE_BYTES]; };
struct KnownBuffer { Handle handle; uintptr_t address; };

// One table serves every task: it is emptied whenever another one has used it.
static KnownLine known_lines[LINES_KNOWN];
static KnownBuffer known_buffers[BUFFERS_KNOWN];
static uint64_t epoch = 1, epoch_of_ub;
static const Task *knower;

static void forget_known_lines() { epoch++; }

static KnownLine &line_for(uintptr_t address)
{
    if (knower != &running()) knower = &running(), forget_known_lines();
    // Arrays start at round addresses, so the high bits must count too.
    return known_lines[(address / LINE_BYTES * 0x9E3779B97F4A7C15ULL) >> 56];
}

static unsigned char *known_bytes(uintptr_t address, size_t size)
{
    KnownLine &line = line_for(address);
    size_t offset = address % LINE_BYTES;
    bool known = line.epoch == epoch && line.address == address - offset && offset + size <= LINE_BYTES;
    return known ? line.bytes + offset : nullptr;
}

static bool is_in_ub(uintptr_t address);

void load(Writer call, uintptr_t address, void *to, size_t size)
{
    Harmless harmless;
    if (unsigned char *known = known_bytes(address, size)) {
        memcpy(to, known, size);
        return call.send();
    }
    // The element comes first, because in UB it may lie across two lines.
    Reply reply = call.send_and_wait("bytes");
    reply.take(to, size);
    KnownLine &line = line_for(address);
    line.address = address - address % LINE_BYTES;
    line.epoch = epoch;
    reply.take(line.bytes, LINE_BYTES);
    if (is_in_ub(address)) epoch_of_ub = epoch;
}

void store(Writer call, uintptr_t address, const void *from, size_t size)
{
    Harmless harmless;
    if (address % size) forget_known_lines();
    else if (unsigned char *known = known_bytes(address, size)) memcpy(known, from, size);
    call.send();
}

void remark(Writer call)
{
    Harmless harmless;
    call.send();
}

bool knows_part_of_ub() { return epoch_of_ub == epoch; }

uintptr_t ub_address(Handle buffer)
{
    KnownBuffer &known = known_buffers[buffer % BUFFERS_KNOWN];
    if (known.handle != buffer || !known.address) {
        Harmless harmless;
        uintptr_t address = ask<uintptr_t>("ub_address", buffer);
        known = {buffer, address};
    }
    return known.address;
}

}  // namespace ascend_sim
