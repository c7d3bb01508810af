#include "mp/plan/problem.h"

#include <string.h>

#include "runtime/arguments.h"
#include "runtime/sizes.h"

enum { DEFAULT_CHUNK_BYTES = 8 << 20, DEFAULT_MESSAGE_BYTES = 128 << 10 };
#define LONGEST (INT64_C(1) << MP_LOCAL_POINTS_LOG2)

// The fields from `first` up to `next`.
#define FIELDS(first, next, what) \
    { offsetof(tcfftProblem, first), offsetof(tcfftProblem, next), what }

static tc_status check_plain(const tcfftProblem *given) {
    static const struct {
        size_t first, end;
        const char *what;
    } unsupported[] = {
        FIELDS(batchRank, n, "a batch"),
        FIELDS(batch, type, "a batch"),
        FIELDS(inputStride, memoryBudget, "strides"),
        FIELDS(memoryBudget, inputOffset, "a memoryBudget"),
        FIELDS(inputOffset, overflowFlag, "an offset, planes, padding, a crop or a window"),
        FIELDS(overflowFlag, hop, "an overflowFlag"),
        FIELDS(hop, operation, "frames"),
        FIELDS(operation, precision, "a filter"),
        FIELDS(reserved2, inputStart, "bands, or a reserved field set"),
        {offsetof(tcfftProblem, inputStart), sizeof(tcfftProblem), "padding"}};
    static const tcfftProblem zeros;
    for (size_t i = 0; i < sizeof unsupported / sizeof *unsupported; i++)
        if (memcmp((const char *)given + unsupported[i].first, (const char *)&zeros,
                   unsupported[i].end - unsupported[i].first) != 0)
            return TC_FAIL(TC_NOT_SUPPORTED,
                           "the problem has %s, but a distributed one is a single dense transform",
                           unsupported[i].what);
    if (given->flags & ~TCFFT_OUT_OF_PLACE_ONLY)
        return TC_FAIL(TC_NOT_SUPPORTED,
                       "problem->flags is %#x, but a distributed transform takes only "
                       "TCFFT_OUT_OF_PLACE_ONLY",
                       given->flags);
    return TC_OK;
}

static tc_status check_format(tcfftFormat format, const char *name) {
    if ((unsigned)format > TCFFT_INT4)
        return TC_FAIL(TC_INVALID_TYPE, "%s is %d, which is no tcfftFormat", name, format);
    if (format > TCFFT_FP32)
        return TC_FAIL(TC_NOT_SUPPORTED,
                       "%s is an integer, but a distributed transform takes FP16, BF16 and FP32",
                       name);
    return TC_OK;
}

static tc_status read_types(const tcfftProblem *given, mp_problem *problem) {
    problem->type = given->type ? given->type : TCFFT_C2C;
    if (problem->type != TCFFT_C2C && problem->type != TCFFT_R2C && problem->type != TCFFT_C2R)
        return TC_FAIL(TC_INVALID_TYPE, "type is %#x; it must be TCFFT_C2C, TCFFT_R2C or TCFFT_C2R",
                       given->type);
    TC_TRY(check_format(given->inputFormat, "inputFormat"));
    TC_TRY(check_format(given->outputFormat, "outputFormat"));
    if ((unsigned)given->precision > TCFFT_PRECISION_SINGLE)
        return TC_FAIL(TC_INVALID_VALUE, "precision is %d, which is no tcfftPrecision",
                       given->precision);
    problem->input_format = given->inputFormat;
    problem->output_format = given->outputFormat;
    problem->is_single = given->precision ? given->precision == TCFFT_PRECISION_SINGLE
                                          : given->inputFormat == TCFFT_FP32;
    if (given->flags & TCFFT_OUT_OF_PLACE_ONLY)
        problem->why_not_in_place = "the plan has TCFFT_OUT_OF_PLACE_ONLY";
    else if (mp_point_bytes(given->inputFormat) != mp_point_bytes(given->outputFormat))
        problem->why_not_in_place = "the two sides have numbers of different sizes";
    return TC_OK;
}

static tc_status read_lengths(const tcfftProblem *given, mp_problem *problem) {
    problem->rank = given->rank ? given->rank : 1;
    if (problem->rank < 1 || problem->rank > MP_AXES)
        return TC_FAIL(TC_INVALID_VALUE, "rank is %d; it must be 1, 2 or 3", given->rank);
    if (problem->rank == 1 && problem->type != TCFFT_C2C)
        return TC_FAIL(TC_NOT_SUPPORTED, "a distributed transform of rank 1 must be a C2C");
    int64_t room = INT64_C(1) << MP_MOST_POINTS_LOG2;
    for (int axis = 0; axis < MP_AXES; axis++) {
        const long long length = axis < problem->rank ? given->n[axis] : 1;
        if (axis >= problem->rank && given->n[axis])
            return TC_FAIL(TC_INVALID_VALUE, "n[%d] is set, but rank is %d", axis, problem->rank);
        if (length < 1)
            return TC_FAIL(TC_INVALID_SIZE, "n[%d] is %lld; a length must be at least 1", axis,
                           length);
        if (length > room)
            return TC_FAIL(TC_INVALID_SIZE,
                           "n[%d] is %lld, which takes the transform past the limit of 2^%d points",
                           axis, length, MP_MOST_POINTS_LOG2);
        if (length > LONGEST && problem->rank > 1)
            return TC_FAIL(TC_INVALID_SIZE, "n[%d] is %lld, past the limit of 2^%d for one axis",
                           axis, length, MP_LOCAL_POINTS_LOG2);
        room /= length;
        problem->n[axis] = problem->shape[axis] = length;
    }
    if (problem->type != TCFFT_C2C)
        problem->shape[problem->rank - 1] = problem->n[problem->rank - 1] / 2 + 1;
    return TC_OK;
}

// N = R C, with R as near the square root as it gets. Only R processes can work, so R is useful if
// it is their number, or else the cube root of a length that is small for them.
static tc_status factor_length(mp_problem *problem) {
    const int64_t length = problem->n[0];
    int64_t rows = 1;
    for (int64_t factor = 2; factor * factor <= length; factor++)
        if (length % factor == 0)
            rows = factor;
    const int64_t columns = length / rows;
    if (columns > LONGEST || (rows < mp_processes(problem) && rows * rows < columns))
        return TC_FAIL(TC_INVALID_SIZE,
                       "n[0] is %lld, which at best is %lld x %lld; it needs two factors from %d, "
                       "the number of ranks, to 2^%d. Pad it to a power of two, or to a length "
                       "with small factors",
                       (long long)length, (long long)rows, (long long)columns,
                       mp_processes(problem), MP_LOCAL_POINTS_LOG2);
    problem->shape[0] = rows;
    problem->shape[1] = columns;
    return TC_OK;
}

// The largest pencil along any axis.
static size_t largest_pencil(const int64_t shape[MP_AXES], size_t rows, size_t columns) {
    const size_t x = (size_t)shape[0];
    const size_t y = (size_t)shape[1];
    const size_t z = (size_t)shape[2];
    return tc_max(tc_ceil_div(x, rows) * tc_ceil_div(y, columns) * z,
                  tc_ceil_div(z, columns) *
                      tc_max(tc_ceil_div(x, rows) * y, x * tc_ceil_div(y, rows)));
}

// Of grids with equal pencils, the squarest has the fewest messages.
static int best_columns(const int64_t shape[MP_AXES], int processes) {
    int best = 1;
    for (int columns = 2; columns <= processes; columns++) {
        if (processes % columns)
            continue;
        const size_t pencil = largest_pencil(shape, processes / columns, columns);
        const size_t least = largest_pencil(shape, processes / best, best);
        if (pencil < least ||
            (pencil == least && columns + processes / columns < best + processes / best))
            best = columns;
    }
    return best;
}

static tc_status read_grid(const tcfftMpOptions *options, int processes, mp_problem *problem) {
    const int *grid = options->grid;
    const bool pencils = options->flags & TCFFT_MP_PENCILS;
    if (pencils && problem->rank < MP_AXES)
        return TC_FAIL(TC_INVALID_VALUE, "pencils need a problem of rank 3, not %d", problem->rank);
    if ((grid[0] || grid[1]) && !pencils)
        return TC_FAIL(TC_INVALID_VALUE, "a grid is set, but TCFFT_MP_PENCILS is not");
    if ((grid[0] || grid[1]) && (grid[0] < 1 || (long long)grid[0] * grid[1] != processes))
        return TC_FAIL(TC_INVALID_VALUE, "the grid is %d x %d, but there are %d ranks", grid[0],
                       grid[1], processes);
    problem->grid[1] = grid[1] ? grid[1] : pencils ? best_columns(problem->shape, processes) : 1;
    problem->grid[0] = processes / problem->grid[1];
    return TC_OK;
}

static tc_status read_options(const tcfftMpOptions *options, int processes, mp_problem *problem) {
    TC_TRY(tc_check_struct_size(options, sizeof *options, sizeof *options, "options",
                                "tcfftMpOptions"));
    TC_TRY(tc_check_flags(options->flags, TCFFT_MP_NATURAL_ORDER | TCFFT_MP_PENCILS,
                          "options->flags"));
    if ((unsigned)options->transport > TCFFT_MP_MPI_HOST)
        return TC_FAIL(TC_INVALID_VALUE, "transport is %d, which is no tcfftMpTransport",
                       options->transport);
    if (options->nccl && options->transport > TCFFT_MP_NCCL)
        return TC_FAIL(TC_INVALID_VALUE, "nccl is set, but the transport is MPI");
    problem->transport = options->nccl ? TCFFT_MP_NCCL : options->transport;
    problem->nccl = options->nccl;
    problem->is_natural = options->flags & TCFFT_MP_NATURAL_ORDER && problem->rank > 1;
    problem->chunk_bytes = options->chunkBytes ? options->chunkBytes : DEFAULT_CHUNK_BYTES;
    problem->message_bytes = options->messageBytes ? options->messageBytes : DEFAULT_MESSAGE_BYTES;
    return read_grid(options, processes, problem);
}

tc_status mp_problem_check(const tcfftProblem *given, const tcfftMpOptions *options, int processes,
                           mp_problem *problem) {
    const tcfftMpOptions defaults = {.size = sizeof defaults};
    *problem = (mp_problem){0};
    TC_TRY(TC_CHECK_NOT_NULL(given, "problem", "the address of a tcfftProblem"));
    TC_TRY(tc_check_struct_size(given, sizeof *given, sizeof *given, "problem", "tcfftProblem"));
    TC_TRY(check_plain(given));
    TC_TRY(read_types(given, problem));
    TC_TRY(read_lengths(given, problem));
    TC_TRY(read_options(options ? options : &defaults, processes, problem));
    return problem->rank == 1 && !mp_is_local(problem) ? factor_length(problem) : TC_OK;
}

bool mp_is_local(const mp_problem *problem) {
    return mp_processes(problem) == 1 && mp_points(problem->n) <= LONGEST;
}

// A mix of formats needs the range of one side and the digits of the other.
tcfftFormat mp_middle_format(const mp_problem *problem) {
    return problem->is_single || problem->input_format != problem->output_format
               ? TCFFT_FP32
               : problem->input_format;
}
