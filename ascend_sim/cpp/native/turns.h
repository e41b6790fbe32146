// One task runs at a time: the host's code, or one block. Python says whose turn it is.
//
//     to the process   task (4 B), length (4 B), the answer that this task waits for
//     to Python        length (4 B), a JSON list of the calls that the task has made since
//
// A task runs ahead until it needs an answer. A block that must wait keeps its thread, and one
// that has ended leaves it to the next, so most launches need only one.
#pragma once

namespace ascend_sim {

constexpr uint32_t HOST = 0, IDLE = UINT32_MAX;  // any other task is its block's index plus 1
constexpr size_t STACK_BYTES = 8 << 20;

struct Buffer {
    char *data;
    size_t size, capacity;

    char *extend(size_t more)
    {
        if (size + more > capacity) {
            capacity = 2 * (size + more);
            if (!(data = static_cast<char *>(realloc(data, capacity)))) end_process();
        }
        return data + (size += more) - more;
    }
    void append(const void *from, size_t more) { if (more) memcpy(extend(more), from, more); }
    void append(const char *text) { append(text, strlen(text)); }
    // Every item ends with a comma, which JSON does not allow after the last.
    void close_with(const char *text) { size -= data[size - 1] == ','; append(text); }
};

struct Task {
    uint32_t id;
    Semaphore turn;
    Buffer unfinished;  // calls being written. They nest, as an argument may be read from GM
    int64_t block_count;
    void *pipe;
    Task *next;
};

static Task host, *workers;
static __thread Task *own_task;  // null in a thread that the learner has started
static intptr_t from_python, to_python;
static Buffer batch, answer;
static Body body;

static Task &running() { return own_task ? *own_task : host; }
static void work(void *task);

static void receive(void *to, size_t size)
{
    static char ahead[4096];
    static size_t start, stop;
    for (char *at = static_cast<char *>(to); size;) {
        if (start == stop) {
            long count = read_some(from_python, ahead, sizeof ahead);
            if (count <= 0) end_process();
            start = 0, stop = count;
        }
        size_t count = size < stop - start ? size : stop - start;
        memcpy(at, ahead + start, count);
        at += count, start += count, size -= count;
    }
}

static void start_batch()
{
    batch.size = 0;
    batch.extend(sizeof(uint32_t));
    batch.append("[");
}

static void send_batch()
{
    batch.close_with("]");
    uint32_t length = batch.size - sizeof length;
    memcpy(batch.data, &length, sizeof length);
    for (size_t sent = 0; sent < batch.size;) {
        long count = write_some(to_python, batch.data + sent, batch.size - sent);
        if (count <= 0) end_process();
        sent += count;
    }
    start_batch();
}

static Task *task_with(uint32_t id)
{
    if (id == HOST) return &host;
    Task *task = workers;
    while (task && task->id != id) task = task->next;
    return task;
}

static Task *start_worker()
{
    Task *task = static_cast<Task *>(calloc(1, sizeof(Task)));
    task->turn.create();
    task->next = workers;
    if (!start_thread<work>(task, STACK_BYTES)) crashed("resources", 0);
    return workers = task;
}

// Hand the batch over, and return when it is this task's turn again.
static Reply end_turn()
{
    Task &self = running();
    send_batch();
    uint32_t header[2];
    receive(header, sizeof header);
    answer.size = 0;
    receive(answer.extend(header[1]), header[1]);

    Task *next = task_with(header[0]);
    if (!next) next = self.id == IDLE ? &self : task_with(IDLE);
    if (!next) next = start_worker();
    next->id = header[0];
    if (next != &self) {
        next->turn.post();
        self.turn.wait();
    }
    return {reinterpret_cast<unsigned char *>(answer.data), answer.size};
}

void Reply::take(void *to, size_t bytes)
{
    if (bytes > size) bytes = size;
    if (bytes) memcpy(to, data, bytes);
    data += bytes, size -= bytes;
}

const char *Reply::take_text()
{
    const char *text = reinterpret_cast<const char *>(data);
    size_t bytes = strlen(text) + 1;
    data += bytes, size -= bytes;
    return text;
}

bool in_kernel() { return running().id != HOST; }
int64_t block_index() { return int64_t{running().id} - 1; }
int64_t block_count() { return running().block_count; }
__thread int64_t block_idx, block_num;
void *&block_pipe() { return running().pipe; }

}  // namespace ascend_sim
