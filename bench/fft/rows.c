#include "bench/fft/rows.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/fft/report.h"
#include "bench/fft/targets.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"

enum { PROGRESS_LINES = 10 };

// Each of the first four is followed by the other contenders' cells.
enum {
    MS = 0,
    US = CONTENDERS,
    FLOORS = 2 * CONTENDERS,
    ERROR = 3 * CONTENDERS,
    NAME = 4 * CONTENDERS,
    POINTS,
    BATCH,
    FLOOR_MS,
    FLOOR_BYTES,
    BOUND,
    SPEEDUP,
    OVER_CUFFT, // in 16 bits, if it has such a way
    CLASS,
    TARGET,
    OVER_PLAIN,
    WORKSPACE,
    METHOD,
    STATUS,
    MEASURE,
    EMPTY
};

// clang-format off
#define TARGET_AND_FUSED_COLUMNS \
    {"class", NULL, CLASS, 0}, \
    {"target", "target", TARGET, 6}, \
    {"over_plain", NULL, OVER_PLAIN, 0}, \
    {"cufftdx_fp16", "Dx FP16", FLOORS + CUFFTDX_FP16, 7}, \
    {"cufftdx_fp16_error", "error", ERROR + CUFFTDX_FP16, 8}, \
    {"cufftdx_fp32", "Dx FP32", FLOORS + CUFFTDX_FP32, 7}, \
    {"cufftdx_fp32_error", "error", ERROR + CUFFTDX_FP32, 8}
// clang-format on

static const struct {
    const char *legend;
    report_column columns[MAX_CELLS];
} TABLES[] = {
    [THROUGHPUT] =
        {"A floor is the time to move a call's input and output once. cuFFT does the same call in\n"
         "its fastest way; FP32 is its time on FP32 data. Errors are relative L2, against FP64.",
         {{"shape", "problem", NAME, 7},
          {"points", NULL, POINTS, 0},
          {"batch", "batch", BATCH, 8},
          {"copy_ms", NULL, FLOOR_MS, 0},
          {"tcfft_ms", NULL, MS + OURS, 0},
          {"tcfft_us", "tcFFT us", US + OURS, 9},
          {"tcfft", "floors", FLOORS + OURS, 7},
          {"tcfft_error", "error", ERROR + OURS, 8},
          {"tcfft_in_place", "in place", FLOORS + OURS_IN_PLACE, 8},
          {"tcfft_in_place_error", "error", ERROR + OURS_IN_PLACE, 8},
          {"cufft_us", "cuFFT us", US + CUFFT, 9},
          {"cufft", "floors", FLOORS + CUFFT, 7},
          {"cufft_error", "error", ERROR + CUFFT, 8},
          {"speedup", "speed-up", SPEEDUP, 8},
          {"cufft_fp16", NULL, FLOORS + CUFFT_FP16, 0},
          {"cufft_fp16_error", NULL, ERROR + CUFFT_FP16, 0},
          {"cufft_fp32", "FP32", FLOORS + CUFFT_FP32, 7},
          {"cufft_fp32_error", NULL, ERROR + CUFFT_FP32, 0},
          TARGET_AND_FUSED_COLUMNS,
          {"tcfft_workspace_mib", NULL, WORKSPACE, 0},
          {"status", "status", STATUS, 6},
          {"cufft_method", "cuFFT's way", METHOD, 0}}},
    [LATENCY] = {"Microseconds a call, back to back; relative L2 error against FP64.",
                 {{"shape", "problem", NAME, 7},
                  {"batch", "batch", BATCH, 6},
                  {"tcfft_us", "tcFFT us", US + OURS, 9},
                  {"tcfft_error", "error", ERROR + OURS, 8},
                  {"cufft_fp16_us", NULL, US + CUFFT_FP16, 0},
                  {"cufft_fp16_error", NULL, ERROR + CUFFT_FP16, 0},
                  {"tcfft_over_cufft", NULL, OVER_CUFFT, 0},
                  {"cufft_us", "cuFFT us", US + CUFFT, 9},
                  {"cufft_error", "error", ERROR + CUFFT, 8},
                  {"speedup", "speed-up", SPEEDUP, 8},
                  {"status", "status", STATUS, 6}}},
    [JOBS] = {"A floor is the time to move a job's input and output once. Errors are relative L2,\n"
              "against FP64, and of the square root of a power.",
              {{"job", "job", NAME, 7},
               {"floor_ms", "floor ms", FLOOR_MS, 8},
               {"tcfft_ms", "tcFFT ms", MS + OURS, 8},
               {"tcfft_floors", "floors", FLOORS + OURS, 7},
               {"tcfft_error", "error", ERROR + OURS, 8},
               {"tcfft_second_error", NULL, EMPTY, 0},
               {"baseline_ms", "cuFFT ms", MS + CUFFT, 8},
               {"baseline_error", "error", ERROR + CUFFT, 8},
               {"baseline_second_error", NULL, EMPTY, 0},
               {"speedup", "speed-up", SPEEDUP, 8},
               TARGET_AND_FUSED_COLUMNS,
               {"status", "status", STATUS, 6},
               {"baseline", "cuFFT's way", METHOD, 0},
               {"error_measure", NULL, MEASURE, 0},
               {"second_error_measure", NULL, EMPTY, 0}}},
    [ACCURACY] = {"Relative L2 error on uniform noise, against a float64 transform.",
                  {{"shape", "shape", NAME, 7},
                   {"bound", "bound", BOUND, 9},
                   {"tcfft_error", "tcFFT", ERROR + OURS, 9},
                   {"tcfft_in_place_error", "in place", ERROR + OURS_IN_PLACE, 9},
                   {"cufft_fp16_error", "cuFFT 16-bit", ERROR + CUFFT_FP16, 13},
                   {"cufft_fp32_error", "cuFFT FP32", ERROR + CUFFT_FP32, 11},
                   {"status", "status", STATUS, 6},
                   {"floor_bytes", NULL, FLOOR_BYTES, 0}}},
};

static void open_table(bench_report *report, const bench_options *options) {
    report_column columns[MAX_CELLS];
    memcpy(columns, TABLES[options->measure].columns, sizeof columns);
    bool peers = options->peers < PEERS_FUSED && processor_is_gpu();
    bool fused = options->peers != PEERS_NOWHERE && open_machine().has_cufftdx;
    bool targets = false;
    for (size_t i = 0; i < options->list.count; i++) {
        columns[0].width = (int)fmax(columns[0].width, (double)strlen(options->list.rows[i].name));
        targets |= options->list.rows[i].target.time > 0;
    }
    for (report_column *column = columns; column->name; column++) {
        int whose = column->cell < NAME ? column->cell % CONTENDERS : OURS;
        bool of_peers = whose >= CUFFT || column->cell == SPEEDUP || column->cell == METHOD;
        bool shown = whose >= CUFFTDX_FP16    ? fused
                     : of_peers               ? peers
                     : whose == OURS_IN_PLACE ? options->in_place
                                              : column->cell != TARGET || targets;
        if (!shown)
            column->heading = NULL;
    }
    char legend[MAX_NAME];
    (void)snprintf(legend, sizeof legend, "%s%s", TABLES[options->measure].legend,
                   fused && (options->measure == THROUGHPUT || options->measure == JOBS)
                       ? "\nDx is one fused cuFFTDx kernel in that arithmetic, in floors."
                       : "");
    report_open(report, options, legend, columns);
}

static void add_expenses(measured *sum, const measured *part) {
    for (int i = 0; i < EXPENSES; i++)
        sum->spent_ms[i] += part->spent_ms[i];
}

// A problem with options, or a real one with strides, may be refused in place. Its cell stays
// empty.
static void add_in_place(measured *result, bench_problem problem, const bench_options *options) {
    const test_job *job = &problem.job;
    bool is_dense = job_is_dense(job, INPUT_SIDE) && job_is_dense(job, OUTPUT_SIDE);
    bool must = job_is_plain(job) && !job->problem.flags &&
                (is_dense || (problem.columns && job->problem.type == TCFFT_C2C));
    problem.job.in_place = true;
    measured again = measure_problem(&problem, options, PEERS_NOWHERE);
    add_expenses(result, &again);
    result->of[OURS_IN_PLACE] = again.of[OURS];
    if (must || (again.failure != TCFFT_INVALID_VALUE && again.failure != TCFFT_NOT_SUPPORTED))
        result->status = worse_verdict(result->status, again.status);
}

// The parts' times add up, and so do the squares of their errors.
static void add_part(measured *sum, const measured *part) {
    for (int i = 0; i < CONTENDERS; i++)
        sum->of[i] =
            (outcome){sum->of[i].ms + part->of[i].ms, hypot(sum->of[i].error, part->of[i].error)};
    sum->status = worse_verdict(sum->status, part->status);
    sum->bound = hypot(sum->bound, part->bound);
    sum->workspace_bytes += part->workspace_bytes;
    add_expenses(sum, part);
}

static double floor_bytes(const bench_row *row) {
    size_t bytes = job_side_bytes(&row->parts[0].job, INPUT_SIDE) +
                   job_side_bytes(&row->parts[row->part_count - 1].job, OUTPUT_SIDE);
    for (int i = 0; i < row->part_count; i++)
        bytes += job_operand_bytes(&row->parts[i].job);
    return (double)bytes;
}

static row_result measure_row(const bench_row *row, const bench_options *options) {
    row_result made = {row, .floor_ms = NAN, .plain_ms = NAN};
    for (int i = 0; i < row->part_count; i++) {
        measured part = measure_problem(&row->parts[i], options, peers_of_row(options, row));
        if (options->in_place && part.status < OURS_FAILED)
            add_in_place(&part, row->parts[i], options);
        if (i == 0)
            made.result = part;
        else
            add_part(&made.result, &part);
    }
    if (made.result.status < OURS_FAILED)
        made.floor_ms = made.result.ms_per_byte * floor_bytes(row);
    if (row->target.is_over_plain && made.result.status < OURS_FAILED &&
        options->measure != ACCURACY) {
        bench_problem problem = plain_problem(&row->parts[0].job);
        measured plain = measure_problem(&problem, options, PEERS_NOWHERE);
        add_expenses(&made.result, &plain);
        made.result.status = worse_verdict(made.result.status, plain.status);
        made.plain_ms = plain.of[OURS].ms;
    }
    return made;
}

double target_floors(const row_result *row) {
    const row_target *target = &row->row->target;
    return target->time == 0
               ? NAN
               : target->time * (target->is_over_plain ? row->plain_ms / row->floor_ms : 1);
}

static void write_row(bench_report *report, const row_result *row) {
    static const char *const verdicts[] = {"ok", "peer-wrong", "WRONG", "FAILED", "REFUSED"};
    const test_job *job = &row->row->parts[0].job;
    const outcome *of = row->result.of;
    for (int i = 0; i < CONTENDERS; i++) {
        report_number(report, MS + i, "%.4f", of[i].ms);
        report_number(report, US + i, "%.2f", 1e3 * of[i].ms);
        report_number(report, FLOORS + i, "%.3f", of[i].ms / row->floor_ms);
        report_number(report, ERROR + i, "%.2e", of[i].error);
    }
    report_text(report, NAME, row->row->name);
    report_number(report, POINTS, "%.0f", (double)shape_points(job_shape(job)));
    report_number(report, BATCH, "%.0f", (double)job->problem.batch[0]);
    report_number(report, FLOOR_MS, "%.4f", row->floor_ms);
    report_number(report, FLOOR_BYTES, "%.0f",
                  row->result.status < OURS_FAILED ? floor_bytes(row->row) : NAN);
    report_number(report, BOUND, "%.1e", row->result.bound);
    report_number(report, SPEEDUP, "%.2f", of[CUFFT].ms / of[OURS].ms);
    report_number(report, OVER_CUFFT, "%.2f",
                  of[OURS].ms / of[isnan(of[CUFFT_FP16].ms) ? CUFFT : CUFFT_FP16].ms);
    report_text(report, CLASS, row->row->target.class ? row->row->target.class : "");
    report_number(report, TARGET, "%.2f", target_floors(row));
    report_number(report, OVER_PLAIN, "%.2f", of[OURS].ms / row->plain_ms);
    report_number(report, WORKSPACE, "%.1f", (double)row->result.workspace_bytes / (1 << 20));
    report_text(report, METHOD, row->result.method);
    report_text(report, STATUS, verdicts[row->result.status]);
    report_text(report, MEASURE, "relative L2");
    report_end_row(report);
}

void run_rows(bench_options *options) {
    static bench_report report;
    open_table(&report, options);
    size_t count = options->list.count;
    row_result *results = allocate_or_fail(count, sizeof *results);
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        const bench_row *row = &options->list.rows[i];
        // A terminal gets one line that is rewritten; a log gets a few.
        bool rewrites = isatty(STDERR_FILENO) && !options->describe;
        if (rewrites || options->describe || i % (count / PROGRESS_LINES + 1) == 0)
            (void)fprintf(stderr, "[%zu/%zu] %s%s", i + 1, count, row->name,
                          rewrites ? "\033[K\r" : "\n");
        results[i] = measure_row(row, options);
        write_row(&report, &results[i]);
        const measured *got = &results[i].result;
        failures += got->status >= OURS_WRONG;
        if (got->status == OURS_WRONG)
            (void)fprintf(stderr, "%s: the error is %.2e, and its bound %.2e\n", row->name,
                          fmax(got->of[OURS].error, got->of[OURS_IN_PLACE].error), got->bound);
    }
    report_close(&report);
    if (options->measure != ACCURACY && count > 1)
        print_summary(options->csv_on_stdout ? stderr : stdout, results, count);
    free(results);
    free_rows(&options->list);
    if (failures)
        fail("tcFFT did not get %zu of %zu problems right", failures, count);
}
