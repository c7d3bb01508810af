// glue_move. A block locates each row and column of its tile once, which leaves an element a few
// additions. Columns are the last axis, the source's fastest, and rows are all the others.
#include <utility>

#include "bench/cufft/elements.cuh"

namespace {

// x / value for both up to TILE, as x × ceil(2^22 / value) / 2^22.
struct divisor {
    unsigned value, inverse;
    divisor(unsigned value) : value(value), inverse(((1U << 22) + value - 1) / value) {
    }
    __device__ uint2 split(unsigned x) const {
        unsigned quotient = __umulhi(x << 10, inverse);
        return {quotient, x - quotient * value};
    }
};

struct tiling {
    divisor rows, columns; // of a tile
    unsigned all_rows, across;
    unsigned width; // elements to a column
};

extern __shared__ place places[]; // the rows', and then the columns'

struct tile_places {
    unsigned rows, columns, first_column;

    __device__ tile_places(const glue &work, const tiling &tile) : first_column(tile.rows.value) {
        int last = work.count - 1;
        unsigned top = blockIdx.x / tile.across * tile.rows.value;
        unsigned left = blockIdx.x % tile.across * tile.columns.value;
        rows = min(tile.rows.value, tile.all_rows - top);
        columns = min(tile.columns.value, work.axes[last].length / tile.width - left);
        for (unsigned row = threadIdx.x; row < rows; row += THREADS)
            places[row] = locate(work, 0, last - 1, top + row) +
                          place{work.first * work.sample_stride, 0, work.first, 1};
        for (unsigned column = threadIdx.x; column < columns; column += THREADS)
            places[first_column + column] = locate(work, last, last, (left + column) * tile.width);
        __syncthreads();
    }

    // Past the tile's edge it repeats the last element, which costs less than a branch.
    __device__ place at(unsigned row, unsigned column) const {
        return places[min(row, rows - 1)] + places[first_column + min(column, columns - 1)];
    }
};

template <class Real, class Source> __device__ Real less_offset(const glue &work, Source number) {
    return Real(real_for<Source>(number)) - (std::is_integral_v<Source> ? Real(work.offset) : 0);
}

template <class Target, class Source>
__device__ void store_element(const glue &work, place at, pair<Source> raw) {
    using Real = real_for<Target>;
    pair<Real> value = {less_offset<Real>(work, raw.re), work.from.interleaved || work.from.plane
                                                             ? less_offset<Real>(work, raw.im)
                                                             : 0};
    if (at.to != NOWHERE)
        store<Target>(work, at.to, finish(work, value, at.factor * Real(work.scale)));
}

// Any layout. If TRANSPOSES, the target's fastest axis is the rows' fastest.
template <class Source, class Target, bool TRANSPOSES>
__global__ void __launch_bounds__(THREADS)
    move_elements(const __grid_constant__ glue work, tiling tile) {
    using Raw = word<sizeof(pair<Source>)>;
    tile_places own(work, tile);
    place at[IN_FLIGHT];
    Raw raw[IN_FLIGHT];
#pragma unroll
    for (unsigned i = 0; i < IN_FLIGHT; i++) {
        auto [row, column] = tile.columns.split(i * THREADS + threadIdx.x);
        at[i] = apply_edge(work, own.at(row, column));
        at[i].from = at[i].factor != 0 ? at[i].from : 0;
    }
    load_all<Source>(work.from, raw, [&](unsigned i) { return at[i].from; });
    if (TRANSPOSES) {
        Raw *turned = (Raw *)(places + tile.rows.value + tile.columns.value);
        unsigned pitch = tile.rows.value | 1;
#pragma unroll
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            if (auto [row, column] = tile.columns.split(i * THREADS + threadIdx.x); row < own.rows)
                turned[column * pitch + row] = raw[i];
        __syncthreads();
#pragma unroll
        for (unsigned i = 0; i < IN_FLIGHT; i++) {
            auto [column, row] = tile.rows.split(i * THREADS + threadIdx.x);
            at[i] = apply_edge(work, own.at(row, column));
            raw[i] = turned[min(column, own.columns - 1) * pitch + min(row, own.rows - 1)];
        }
    }
#pragma unroll
    for (unsigned i = 0; i < IN_FLIGHT; i++)
        store_element<Target>(work, at[i], reinterpret<pair<Source>>(raw[i]));
}

template <class Source, class Target>
constexpr unsigned VECTOR_NUMBERS = 16 / std::max(sizeof(Source), sizeof(Target));

template <unsigned NUMBERS, unsigned PARTS>
__device__ void apply_window(float *numbers, const float *window) {
    struct alignas(NUMBERS / PARTS < 4 ? 8 : 16) factors {
        float at[NUMBERS / PARTS];
    };
    factors own = *(const factors *)window;
#pragma unroll
    for (unsigned k = 0; k < NUMBERS; k++)
        numbers[k] *= own.at[k / PARTS];
}

// For aligned runs of neighbours on both sides: 16 bytes an access on the wider one.
template <class Source, class Target>
__global__ void __launch_bounds__(THREADS)
    move_vectors(const __grid_constant__ glue work, tiling tile, const float *window) {
    constexpr unsigned NUMBERS = VECTOR_NUMBERS<Source, Target>;
    struct sources {
        Source at[NUMBERS];
    };
    struct targets {
        Target at[NUMBERS];
    };
    tile_places own(work, tile);
    unsigned log_parts = work.from.interleaved;
    auto is_inside = [&](place at) {
        return work.edge == NO_SIGNAL || (at.time >= 0 && at.time + tile.width <= work.samples);
    };
    word<sizeof(sources)> raw[IN_FLIGHT];
#pragma unroll
    for (unsigned i = 0; i < IN_FLIGHT; i++) {
        auto [row, column] = tile.columns.split(i * THREADS + threadIdx.x);
        place at = own.at(row, column);
        size_t from = size_t(at.factor != 0 && is_inside(at) ? at.from : 0) << log_parts;
        raw[i] = *(const word<sizeof(sources)> *)((const Source *)work.from.data + from);
    }
#pragma unroll
    for (unsigned i = 0; i < IN_FLIGHT; i++) {
        auto [row, column] = tile.columns.split(i * THREADS + threadIdx.x);
        place at = own.at(row, column);
        place along = places[own.first_column + min(column, own.columns - 1)];
        const float *factors =
            window && at.factor != 0 ? window + (work.loads ? along.from : along.to) : nullptr;
        if (!is_inside(at)) {
#pragma unroll 1
            for (unsigned k = 0; k < tile.width; k++) {
                place one = apply_edge(work, at + place{k, k, int(k), factors ? factors[k] : 1});
                store_element<Target>(work, one,
                                      load<Source>(work.from, one.factor != 0 ? one.from : 0));
            }
            continue;
        }
        sources in = reinterpret<sources>(raw[i]);
        float scale = at.factor * float(work.scale), values[NUMBERS];
#pragma unroll
        for (unsigned k = 0; k < NUMBERS; k++)
            values[k] = less_offset<float>(work, in.at[k]) * scale;
        if (factors && log_parts)
            apply_window<NUMBERS, 2>(values, factors);
        else if (factors)
            apply_window<NUMBERS, 1>(values, factors);
        targets out;
#pragma unroll
        for (unsigned k = 0; k < NUMBERS; k++)
            out.at[k] = Target(values[k]);
        if (work.overflow_flag) {
            float sum = 0; // NaN unless all are finite
#pragma unroll
            for (Target number : out.at)
                sum += 0 * float(number);
            if (sum != 0)
                *work.overflow_flag = 1;
        }
        if (work.to.data)
            *(word<sizeof out> *)((Target *)work.to.data + (size_t(at.to) << log_parts)) =
                reinterpret<word<sizeof out>>(out);
    }
}

// Sorts the axes as the target has them, but with the source's fastest last. Returns whether that
// is another than the target's fastest.
bool order_axes(glue &work) {
    auto rank = [](const glue_axis &axis, unsigned stride) {
        return axis.length > 1 && stride ? stride : NOWHERE;
    };
    glue_axis *end = work.axes + work.count;
    std::stable_sort(work.axes, end, [&](auto a, auto b) { return rank(a, a.to) > rank(b, b.to); });
    glue_axis *fastest = end - 1;
    for (glue_axis *axis = work.axes; axis < end; axis++)
        if (rank(*axis, axis->from) < rank(*fastest, fastest->from))
            fastest = axis;
    std::rotate(fastest, fastest + 1, end);
    return fastest != end - 1;
}

bool is_plain(const glue_axis &axis) {
    return !axis.shift && !axis.window && !axis.time && !axis.doubles &&
           (!axis.present || axis.present >= axis.length);
}

// It joins the last axes where that mends a length such as n/2 + 1.
bool takes_vectors(glue &given, unsigned width) {
    glue work = given;
    for (glue_axis *last = &work.axes[work.count - 1]; work.count > 1 && last->length % width;
         last--) {
        if (!is_plain(last[0]) || !is_plain(last[-1]) ||
            last[-1].from != last->from * last->length || last[-1].to != last->to * last->length)
            break;
        last[-1] = {last[-1].length * last->length, last->from, last->to};
        work.count--;
    }
    const glue_axis &last = work.axes[work.count - 1];
    unsigned counts = last.length | last.shift | (last.shift ? last.period : 0) |
                      (is_plain(last) ? 0 : last.present) | work.first;
    for (const glue_axis *axis = work.axes; axis < &last; axis++)
        counts |= axis->length > 1 || axis->shift ? axis->from | axis->to : 0;
    if (last.from != 1 || last.to != 1 || counts % width || work.from.plane || work.to.plane ||
        work.from.interleaved != work.to.interleaved)
        return false;
    given = work;
    return true;
}

tiling choose_tiles(const glue &work, bool transposes, unsigned width) {
    unsigned all_rows = values_in(work, work.count - 1);
    unsigned length = work.axes[work.count - 1].length / width;
    unsigned rows = transposes ? std::min(work.axes[work.count - 2].length, 32U) : IN_FLIGHT;
    unsigned widest = TILE / std::min(rows, all_rows);
    unsigned across = !transposes && length <= 2 * THREADS ? 1 : (length + widest - 1) / widest;
    unsigned columns = (length + across - 1) / across;
    if (across > 1)
        columns = std::min((columns + 15) / 16 * 16, widest);
    return {std::min(TILE / columns, all_rows), columns, all_rows, (length + columns - 1) / columns,
            width};
}

template <class Kernel, class... More>
void launch(Kernel kernel, const glue &work, tiling tile, size_t turned_bytes, More... more) {
    unsigned rows = tile.rows.value, columns = tile.columns.value;
    size_t bytes = (rows + columns) * sizeof(place) + (rows | 1) * columns * turned_bytes;
    if (bytes > 48 << 10)
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    kernel<<<(tile.all_rows + rows - 1) / rows * tile.across, THREADS, bytes>>>(work, tile,
                                                                                more...);
}

// Only checking uses FP64, and is not timed.
template <class Source, class Target> void move(glue work) {
    bool transposes = order_axes(work);
    if constexpr (!std::is_same_v<Target, double>) {
        unsigned width = VECTOR_NUMBERS<Source, Target> >> work.from.interleaved;
        if (!transposes && takes_vectors(work, width)) {
            const float *window = std::exchange(work.axes[work.count - 1].window, nullptr);
            return launch(move_vectors<Source, Target>, work, choose_tiles(work, false, width), 0,
                          window);
        }
        if (transposes)
            return launch(move_elements<Source, Target, true>, work, choose_tiles(work, true, 1),
                          sizeof(pair<Source>));
    }
    launch(move_elements<Source, Target, false>, work, choose_tiles(work, false, 1), 0);
}

} // namespace

cudaError_t glue_move(const glue *work) {
    with_number(work->from.format, [&](auto source) {
        with_float(work->to.format, [&](auto target) {
            using Source = decltype(source);
            using Target = decltype(target);
            if constexpr (!std::is_same_v<Source, double> || std::is_same_v<Target, double>)
                move<Source, Target>(*work);
        });
    });
    return cudaGetLastError();
}
