// The policy network's forward pass, launched by src/guidance/network/cuda.rs.
// After an edit, run `python3 kernels/ptx.py --write`.
//
// Features are rows of `channels` floats, a multiple of 16, and move four at a time: a "quad".
// A thread block owns a tile of 16 nodes by 64 channels, and each of its threads owns one quad.

constexpr unsigned TILE_NODES = 16;
constexpr unsigned TILE_CHANNELS = 64;
constexpr unsigned TILE_QUADS = TILE_CHANNELS / 4;
constexpr unsigned THREADS = TILE_NODES * TILE_QUADS;

// A longer list of neighbours belongs to a hub, and the whole thread block sums it.
constexpr unsigned LONGEST_SHORT_LIST = 32;

__device__ inline float4 zero() { return make_float4(0, 0, 0, 0); }

__device__ inline float4 relu(float4 x) {
    return make_float4(fmaxf(x.x, 0), fmaxf(x.y, 0), fmaxf(x.z, 0), fmaxf(x.w, 0));
}

__device__ inline void add(float4 &sum, float4 term, float factor = 1) {
    sum.x += factor * term.x;
    sum.y += factor * term.y;
    sum.z += factor * term.z;
    sum.w += factor * term.w;
}

// Sums one column of the features over every `step`th neighbour from `first` to `end`.
__device__ inline float4 sum_neighbours(const float4 *column, size_t quads,
                                        const unsigned *neighbours, unsigned first, unsigned end,
                                        unsigned step) {
    float4 sum = zero();
#pragma unroll 4
    for (unsigned index = first; index < end; index += step)
        add(sum, column[neighbours[index] * quads]);
    return sum;
}

extern "C" __global__ void __launch_bounds__(THREADS)
embed(unsigned nodes, unsigned channels, const unsigned *__restrict__ kinds,
      const float4 *__restrict__ embedding, float4 *__restrict__ features) {
    const size_t quads = channels / 4;
    const unsigned node = blockIdx.x * TILE_NODES + threadIdx.x / TILE_QUADS;
    const unsigned quad = blockIdx.y * TILE_QUADS + threadIdx.x % TILE_QUADS;
    if (node < nodes && quad < quads)
        features[node * quads + quad] = embedding[kinds[node] * quads + quad];
}

// One residual block: both directions' means, linear maps and ReLUs, and their sum with the input.
// List `2 * node + direction` of `neighbours` runs from its entry in `starts` to the next.
extern "C" __global__ void __launch_bounds__(THREADS)
convolve(unsigned nodes, unsigned channels, unsigned block, const unsigned *__restrict__ starts,
         const unsigned *__restrict__ neighbours, const float4 *__restrict__ linear,
         const float4 *__restrict__ bias, const float4 *__restrict__ before,
         float4 *__restrict__ after) {
    // 44 KiB in all, within the 48 KiB that every card gives a thread block.
    __shared__ float4 weights[2][TILE_CHANNELS][TILE_QUADS];
    __shared__ float4 means[2][TILE_NODES][TILE_QUADS];
    __shared__ float4 hub_sums[TILE_NODES][TILE_QUADS];
    __shared__ unsigned tile_starts[2 * TILE_NODES + 1];

    const size_t quads = channels / 4;
    const unsigned row = threadIdx.x / TILE_QUADS, column = threadIdx.x % TILE_QUADS;
    const unsigned node = blockIdx.x * TILE_NODES + row;
    const unsigned output = blockIdx.y * TILE_QUADS + column;
    linear += 2 * block * quads * channels;
    bias += 2 * block * quads;

    // Rows past the last node get empty lists.
    if (threadIdx.x <= 2 * TILE_NODES)
        tile_starts[threadIdx.x] = starts[min(2 * TILE_NODES * blockIdx.x + threadIdx.x, 2 * nodes)];

    float4 hidden[2] = {zero(), zero()};
    for (unsigned first_input = 0; first_input < channels; first_input += TILE_CHANNELS) {
        const unsigned inputs = min(TILE_CHANNELS, channels - first_input);
        const bool gathers = 4 * column < inputs;
        const float4 *source = before + first_input / 4 + column;
        __syncthreads();

#pragma unroll
        for (unsigned direction = 0; direction < 2; direction++) {
            for (unsigned input = row; input < inputs; input += TILE_NODES) {
                const unsigned from = direction * channels + first_input + input;
                weights[direction][input][column] =
                    output < quads ? linear[from * quads + output] : zero();
            }

            const unsigned first = tile_starts[2 * row + direction];
            const unsigned end = tile_starts[2 * row + direction + 1];
            const float share = 1.0f / (end - first + 1);
            float4 mean = zero();
            if (gathers && node < nodes) {
                add(mean, source[node * quads], share);
                if (end - first <= LONGEST_SHORT_LIST)
                    add(mean, sum_neighbours(source, quads, neighbours, first, end, 1), share);
            }
            means[direction][row][column] = mean;
        }

        // All threads see the same lists, so they all reach the same barriers.
        for (unsigned list = 0; list < 2 * TILE_NODES; list++) {
            const unsigned first = tile_starts[list], end = tile_starts[list + 1];
            if (end - first <= LONGEST_SHORT_LIST) continue;
            hub_sums[row][column] =
                gathers ? sum_neighbours(source, quads, neighbours, first + row, end, TILE_NODES)
                        : zero();
            __syncthreads();
            if (row == list / 2) {
                float4 sum = zero();
                for (unsigned part = 0; part < TILE_NODES; part++) add(sum, hub_sums[part][column]);
                add(means[list % 2][row][column], sum, 1.0f / (end - first + 1));
            }
            __syncthreads();
        }
        __syncthreads();

#pragma unroll 4
        for (unsigned input = 0; input < inputs; input += 4) {
#pragma unroll
            for (unsigned direction = 0; direction < 2; direction++) {
                const float4 mean = means[direction][row][input / 4];
                add(hidden[direction], weights[direction][input][column], mean.x);
                add(hidden[direction], weights[direction][input + 1][column], mean.y);
                add(hidden[direction], weights[direction][input + 2][column], mean.z);
                add(hidden[direction], weights[direction][input + 3][column], mean.w);
            }
        }
    }

    if (node < nodes && output < quads) {
        float4 sum = before[node * quads + output];
#pragma unroll
        for (unsigned direction = 0; direction < 2; direction++) {
            add(hidden[direction], bias[direction * quads + output]);
            add(sum, relu(hidden[direction]));
        }
        after[node * quads + output] = sum;
    }
}

// One thread for each action.
extern "C" __global__ void __launch_bounds__(THREADS)
read_out(unsigned count, unsigned channels, const unsigned *__restrict__ actions,
         const float4 *__restrict__ readout, const float4 *__restrict__ features,
         float *__restrict__ logits) {
    const size_t quads = channels / 4;
    const unsigned action = blockIdx.x * THREADS + threadIdx.x;
    if (action >= count) return;
    features += actions[action] * quads;
    float logit = 0;
#pragma unroll 4
    for (unsigned quad = 0; quad < quads; quad++) {
        const float4 x = features[quad], u = readout[quad];
        logit += x.x * u.x + x.y * u.y + x.z * u.z + x.w * u.w;
    }
    logits[action] = logit;
}
