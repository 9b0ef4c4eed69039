// Enough of CUDA C++ to run the kernels on the host. A block's threads are coroutines that take
// turns from barrier to barrier.

#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <vector>

#define __global__
#define __device__
#define __launch_bounds__(threads)
#define __shared__ static __attribute__((section("shared_memory")))

// The linker provides the section's bounds.
extern "C" char __start_shared_memory[], __stop_shared_memory[];

using std::min;

struct alignas(16) float4 {
    float x, y, z, w;
};

inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }

static struct {
    unsigned x, y;
} blockIdx, threadIdx;

namespace shim {

struct Thread {
    ucontext_t context;
    bool finished;
    char stack[16 << 10];
};

static std::vector<Thread> threads;
static ucontext_t scheduler;
static std::function<void()> kernel;

// Fills memory with a huge number, which no ReLU hides and which is out of range as an index.
inline void poison(void *memory, size_t bytes) { memset(memory, 0x7e, bytes); }

// Runs `kernel` as one thread block. Returns false if only some of its threads reach a barrier.
inline bool run_block(unsigned size) {
    poison(__start_shared_memory, __stop_shared_memory - __start_shared_memory);
    threads.resize(size);
    for (Thread &thread : threads) {
        getcontext(&thread.context);
        thread.context.uc_stack = {.ss_sp = thread.stack, .ss_size = sizeof thread.stack};
        thread.context.uc_link = &scheduler;
        thread.finished = false;
        makecontext(&thread.context, [] { kernel(), threads[threadIdx.x].finished = true; }, 0);
    }
    // Alternate blocks run their threads in opposite orders, to expose a missing barrier.
    static bool backwards;
    backwards = !backwards;
    for (;;) {
        unsigned finished = 0;
        for (unsigned turn = 0; turn < size; turn++) {
            threadIdx.x = backwards ? size - 1 - turn : turn;
            swapcontext(&scheduler, &threads[threadIdx.x].context);
            finished += threads[threadIdx.x].finished;
        }
        if (finished) return finished == size;
    }
}

}  // namespace shim

inline void __syncthreads() { swapcontext(&shim::threads[threadIdx.x].context, &shim::scheduler); }
