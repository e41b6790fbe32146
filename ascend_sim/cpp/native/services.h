// The life of the process: it serves Python's requests, or else runs the learner's `main`.
#pragma once

namespace ascend_sim {

constexpr size_t UB_WINDOW_BYTES = 1 << 24;

static const Service *services;
static Entry *entries;
static bool is_program;

Service::Service(const char *name, void (*serve)(Reply)) : name(name), serve(serve), next(services) { services = this; }

void Entry::enlist()
{
    next = entries;
    entries = this;
}

static void enter_thread(Task *task, void *frame)
{
    own_task = task;
    calls.base = reinterpret_cast<uintptr_t>(frame);
    catch_crashes_in_this_thread();
}

static void work(void *task)
{
    enter_thread(static_cast<Task *>(task), __builtin_frame_address(0));
    own_task->turn.wait();
    for (Reply start{reinterpret_cast<unsigned char *>(answer.data), answer.size};; start = end_turn()) {
        own_task->block_count = start.take<int64_t>();
        block_idx = block_index(), block_num = block_count();
        own_task->pipe = nullptr;
        basic_blocks = 0;
        body.run(body.state);
        finish_store();
        fflush(stdout);
        // Not `tell`, which might end the turn and leave nothing for the last one.
        Writer("end");
        finish_call(0, 0, nullptr);
        forget_known_lines();
        own_task->id = IDLE;
    }
}

void require_host()
{
    if (in_kernel()) crashed("host-call", 0);
}

void launch(Writer call, Body blocks)
{
    fflush(stdout);
    require_host();
    body = blocks;
    call.send_and_wait("bytes");
}

static void describe_kernels(Reply)
{
    for (const Entry *entry = entries; entry; entry = entry->next) {
        Writer call = written("kernel", entry->number);
        entry->describe_parameters(call);
        call.send();
    }
}

// Each has its size, and then the number of bytes with which it starts, and those.
static void reserve_windows(Reply request)
{
    while (request.size) {
        void *window = reserve_window(request.take<uint64_t>());
        request.take(window, request.take<uint64_t>());
    }
}

static void choose_kernel(Reply request)
{
    static Buffer arguments;
    int number = request.take<int32_t>();
    arguments.size = 0;
    arguments.append(request.data, request.size);
    for (Entry *entry = entries; entry; entry = entry->next) {
        if (entry->number != number) continue;
        entry->arguments = reinterpret_cast<unsigned char *>(arguments.data);
        body = {entry->run, entry};
    }
}

// ASCEND_SIM_CHANNEL holds the two ends of the pipes, and 1 for a program.
Start::Start()
{
    char *channel = getenv("ASCEND_SIM_CHANNEL");
    if (!channel) {
        fputs("This program works only inside the simulator: use `ascend-sim run`.\n", stderr);
        end_process();
    }
    from_python = strtoll(channel, &channel, 10);
    to_python = strtoll(channel, &channel, 10);
    is_program = strtoll(channel, &channel, 10);
    sort_lines();
    start_batch();
    host.turn.create();
    enter_thread(&host, __builtin_frame_address(0));
    catch_crashes();
    reserve_window(UB_WINDOW_BYTES);
    atexit([] {
        if (in_kernel() || !is_program) crashed("exit", 0);
        tell("exit");
        send_batch();
    });
}

ServeUnlessProgram::ServeUnlessProgram()
{
    if (is_program) return;
    [[maybe_unused]] const Service own[] = {{"describe", describe_kernels}, {"reserve", reserve_windows}, {"choose", choose_kernel}};
    for (Buffer request{};;) {
        fflush(stdout);
        // A copy, so that a service may make calls that wait while it reads its request.
        Reply sent = ask_bytes("ready");
        request.size = 0;
        request.append(sent.data, sent.size);
        Reply kept{reinterpret_cast<unsigned char *>(request.data), request.size};
        const char *name = kept.take_text();
        for (const Service *service = services; service; service = service->next) {
            if (!strcmp(service->name, name)) service->serve(kept);
        }
    }
}

}  // namespace ascend_sim
