// A mock libcuda for tests. It runs the kernels' source on the host, and is strict where a card
// may be lenient: fresh memory is poisoned, reaching past an allocation's end faults, and a
// download arrives only when the stream is synchronised.
//
// Macros make it faulty: INIT_ERROR is what cuInit returns, GOOD_DOWNLOADS is how many succeed, and
// SKEW is added to the last number of each.

#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <string>
#include <utility>

#include "shim.h"

#include "../network.cu"

namespace {

enum Result {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    DEVICE_UNAVAILABLE = 46,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    LAUNCH_FAILED = 719,
    UNKNOWN = 999,
};

constexpr int MEMORY_POOLS_SUPPORTED = 115;
constexpr size_t GUARD_BYTES = 1 << 20;

// Unpacks a launch's arguments by the kernel's own signature.
template <class... Parameters>
std::function<void(void **)> launcher(void (*kernel)(Parameters...)) {
    return [kernel](void **arguments) {
        [&]<size_t... index>(std::index_sequence<index...>) {
            kernel(*static_cast<Parameters *>(arguments[index])...);
        }(std::index_sequence_for<Parameters...>{});
    };
}

std::map<std::string, std::function<void(void **)>> kernels = {
    {"embed", launcher(embed)},
    {"convolve", launcher(convolve)},
    {"read_out", launcher(read_out)},
};

int calls_left = -1, failures, pools, copies, allocations;
thread_local void *current_context;
std::map<char *, std::pair<char *, size_t>> mappings;
std::vector<std::pair<void *, std::string>> downloads;

// Does the work of a call, unless it is time to fail. As on a card, a failure lasts.
Result call(auto work) {
    if (calls_left == 0) return failures++, downloads.clear(), UNKNOWN;
    if (calls_left > 0) calls_left--;
    return work();
}

Result call_in_context(auto work) {
    return call([&] { return current_context ? work() : INVALID_CONTEXT; });
}

template <class Value>
Result answer(Value *place, Value value) {
    return call([&] { return *place = value, SUCCESS; });
}

}  // namespace

extern "C" {

// Lets `calls` more calls succeed, or all if negative. Returns the failures since the last use.
int mock_fail_after(int calls) { return calls_left = calls, std::exchange(failures, 0); }
int mock_set_pools(int supported) { return pools = supported; }
int mock_copies(int) { return copies; }
int mock_allocations(int) { return allocations; }

Result cuGetErrorName(Result error, const char **name) {
    if (error == DEVICE_UNAVAILABLE) return *name = "CUDA_ERROR_DEVICE_UNAVAILABLE", SUCCESS;
    return *name = "CUDA_ERROR_UNKNOWN", error == UNKNOWN ? SUCCESS : INVALID_VALUE;
}

Result cuInit(unsigned) {
#ifdef INIT_ERROR
    return static_cast<Result>(INIT_ERROR);
#endif
#ifdef RESERVED_GIB
    // A real driver reserves addresses by the gigabyte.
    size_t bytes = size_t{RESERVED_GIB} << 30;
    if (mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) {
        return OUT_OF_MEMORY;
    }
#endif
    return call([] { return SUCCESS; });
}
Result cuDeviceGet(int *device, int ordinal) { return answer(device, ordinal); }
Result cuDevicePrimaryCtxRetain(void **context, int) { return answer<void *>(context, &kernels); }
Result cuDevicePrimaryCtxRelease_v2(int) { return call([] { return SUCCESS; }); }
Result cuCtxGetCurrent(void **context) { return answer(context, current_context); }
Result cuCtxSetCurrent(void *context) { return answer(&current_context, context); }

Result cuDeviceGetAttribute(int *value, int attribute, int) {
    return attribute == MEMORY_POOLS_SUPPORTED ? answer(value, pools) : INVALID_VALUE;
}

Result cuModuleLoadData(std::string **module, const char *ptx) {
    return call_in_context([&] { return *module = new std::string(ptx), SUCCESS; });
}

Result cuModuleUnload(std::string *module) {
    return call_in_context([&] { return delete module, SUCCESS; });
}

Result cuModuleGetFunction(void **function, const std::string *module, const char *name) {
    if (module->find(std::string(".entry ") + name + "(") == std::string::npos) return NOT_FOUND;
    return answer<void *>(function, &kernels.at(name));
}

Result cuMemAlloc_v2(char **memory, size_t bytes) {
    return call_in_context([&] {
        if (bytes == 0) return INVALID_VALUE;
        const size_t page = getpagesize(), usable = (bytes + page - 1) / page * page;
        void *mapped = mmap(nullptr, usable + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (mapped == MAP_FAILED || mprotect(mapped, usable, PROT_READ | PROT_WRITE))
            return OUT_OF_MEMORY;
        shim::poison(mapped, usable);
        *memory = static_cast<char *>(mapped) + usable - bytes;
        mappings[*memory] = {static_cast<char *>(mapped), usable + GUARD_BYTES};
        return allocations++, SUCCESS;
    });
}

Result cuMemFree_v2(char *memory) {
    return call_in_context([&] {
        auto mapping = mappings.extract(memory);
        if (!mapping) return INVALID_VALUE;
        return munmap(mapping.mapped().first, mapping.mapped().second), SUCCESS;
    });
}

Result cuMemAllocAsync(char **memory, size_t bytes, void *) { return cuMemAlloc_v2(memory, bytes); }
Result cuMemFreeAsync(char *memory, void *) { return cuMemFree_v2(memory); }

Result cuMemcpyHtoDAsync_v2(char *device, const void *host, size_t bytes, void *) {
    return call_in_context([&] { return memcpy(device, host, bytes), copies++, SUCCESS; });
}

Result cuMemcpyDtoHAsync_v2(void *host, const char *device, size_t bytes, void *) {
#ifdef GOOD_DOWNLOADS
    static int downloads_left = GOOD_DOWNLOADS;
    if (downloads_left-- == 0) calls_left = 0;
#endif
#ifdef SKEW
    reinterpret_cast<float *>(const_cast<char *>(device) + bytes)[-1] += SKEW;
#endif
    return call_in_context([&] {
        downloads.emplace_back(host, std::string(device, bytes));
        return copies++, SUCCESS;
    });
}

Result cuStreamSynchronize(void *) {
    return call_in_context([] {
        for (auto &[host, bytes] : downloads) memcpy(host, bytes.data(), bytes.size());
        return downloads.clear(), SUCCESS;
    });
}

Result cuLaunchKernel(const std::function<void(void **)> *function, unsigned grid_x, unsigned grid_y,
                      unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                      unsigned, void *, void **arguments, void **) {
    return call_in_context([&] {
        if (!grid_x || !grid_y || grid_z != 1 || block_x != THREADS || block_y != 1 || block_z != 1)
            return INVALID_VALUE;
        shim::kernel = [&] { (*function)(arguments); };
        for (blockIdx.y = 0; blockIdx.y < grid_y; blockIdx.y++)
            for (blockIdx.x = 0; blockIdx.x < grid_x; blockIdx.x++)
                if (!shim::run_block(block_x)) return LAUNCH_FAILED;
        return SUCCESS;
    });
}

}  // extern "C"
