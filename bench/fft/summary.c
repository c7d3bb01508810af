// The end of a run: geometric means, the rows behind cuFFT, the ten worst, the misses and the
// wrong.
#include <stdlib.h>

#include "bench/fft/rows.h"

enum { WORST_ROWS = 10, LARGEST_RADIX = 13, LINE_WIDTH = 80 };

#define BEHIND 1.05

// A wrong result has no speed.
static double floors(const row_result *row, contender whose) {
    return row->result.status >= OURS_WRONG ? NAN : row->result.of[whose].ms / row->floor_ms;
}

// tcFFT's time over that one's.
static double ratio(const row_result *row, contender whose) {
    return floors(row, OURS) / floors(row, whose);
}

// Over the better of cuFFT's times: for the same call, and on FP32 data.
static double lag(const row_result *row) {
    return fmax(ratio(row, CUFFT), ratio(row, CUFFT_FP32));
}

typedef struct {
    double logs;
    int count;
} mean;

static void include(mean *sum, double value) {
    if (!isnan(value))
        *sum = (mean){sum->logs + log(value), sum->count + 1};
}

static double value_of_mean(mean sum) {
    return sum.count ? exp(sum.logs / sum.count) : NAN;
}

static bool is_smooth(const test_job *job) {
    return shape_largest_prime(job_shape(job)) <= LARGEST_RADIX;
}

static void print_figure(FILE *stream, double value) {
    if (isnan(value))
        (void)fprintf(stream, " %8s", "-");
    else
        (void)fprintf(stream, " %8.2f", value);
}

// Returns how many rows it covers, and prints nothing if those are none or as many as `shown`.
static int print_class(FILE *stream, const row_result *results, size_t count, tcfftFormat format,
                       bool only_smooth, int shown) {
    enum { OUR_FLOORS, PEER_FLOORS, SPEEDUP, WIDE_FLOORS, OVER_BETTER, MEANS };
    mean means[MEANS] = {{0}};
    int behind = 0;
    for (const row_result *row = results; row < results + count; row++) {
        const test_job *job = &row->row->parts[0].job;
        if (job->problem.inputFormat != format || (only_smooth && !is_smooth(job)))
            continue;
        const double figures[MEANS] = {floors(row, OURS), floors(row, CUFFT), 1 / ratio(row, CUFFT),
                                       floors(row, CUFFT_FP32), 1 / lag(row)};
        for (int i = 0; i < MEANS; i++)
            include(&means[i], figures[i]);
        behind += lag(row) > BEHIND;
    }
    int rows = means[OUR_FLOORS].count;
    if (rows && rows != shown) {
        (void)fprintf(stream, "%-5s %-7s %5d", format_name(format), only_smooth ? "smooth" : "all",
                      rows);
        for (int i = 0; i < MEANS; i++)
            print_figure(stream, value_of_mean(means[i]));
        (void)fprintf(stream, "  %d of %d\n", behind, means[OVER_BETTER].count);
    }
    return rows;
}

// Returns whether it printed. A wrong row counts towards the errors only.
static bool print_fp32_class(FILE *stream, const row_result *results, size_t count, bool smooth,
                             bool has_heading) {
    enum { OUR_FLOORS, PEER_FLOORS, RATIO, MEANS };
    mean means[MEANS] = {{0}};
    double errors[2] = {NAN, NAN};
    const row_result *worst = NULL;
    for (const row_result *row = results; row < results + count; row++) {
        const test_job *job = &row->row->parts[0].job;
        if (job->problem.inputFormat != TCFFT_FP32 || is_smooth(job) != smooth)
            continue;
        include(&means[OUR_FLOORS], floors(row, OURS));
        include(&means[PEER_FLOORS], floors(row, CUFFT_FP32));
        include(&means[RATIO], ratio(row, CUFFT_FP32));
        errors[0] = fmax(errors[0], row->result.of[OURS].error);
        errors[1] = fmax(errors[1], row->result.of[CUFFT_FP32].error);
        if (ratio(row, CUFFT_FP32) > (worst ? ratio(worst, CUFFT_FP32) : 0))
            worst = row;
    }
    if (!worst)
        return false;
    if (!has_heading)
        (void)fputs(
            "\nFP32 input beside cuFFT in FP32: mean floors, tcFFT's time over cuFFT's in the "
            "mean\n"
            "and at worst, and the largest errors.\n"
            "lengths  rows    tcFFT    cuFFT     mean    worst    error  cuFFT's  worst row\n",
            stream);
    (void)fprintf(stream, "%-7s %5d", smooth ? "smooth" : "rough", means[OUR_FLOORS].count);
    for (int i = 0; i < MEANS; i++)
        print_figure(stream, value_of_mean(means[i]));
    print_figure(stream, ratio(worst, CUFFT_FP32));
    (void)fprintf(stream, " %8.2e %8.2e  %s\n", errors[0], errors[1], worst->row->name);
    return true;
}

static void print_misses(FILE *stream, const row_result *results, size_t count) {
    int targets = 0;
    int met = 0;
    for (const row_result *row = results; row < results + count; row++) {
        targets += row->row->target.time > 0;
        met += floors(row, OURS) <= target_floors(row);
    }
    if (targets)
        (void)fprintf(stream, "\n%d of %d rows meet their targets.\n%s", met, targets,
                      met < targets ? "   floors   target\n" : "");
    for (const row_result *row = results; row < results + count; row++)
        if (row->row->target.time > 0 && !(floors(row, OURS) <= target_floors(row))) {
            print_figure(stream, floors(row, OURS));
            print_figure(stream, target_floors(row));
            (void)fprintf(stream, "  %s\n", row->row->name);
        }
}

static void print_failures(FILE *stream, const row_result *results, size_t count) {
    const char *heading =
        "\nThe rows that were wrong, failed or were refused, which no mean includes:\n";
    for (const row_result *row = results; row < results + count; row++)
        if (row->result.status >= OURS_WRONG) {
            (void)fprintf(stream, "%s  %s\n", heading, row->row->name);
            heading = "";
        }
}

static void print_expenses(FILE *stream, const row_result *results, size_t count) {
    static const char *const names[EXPENSES] = {"tcFFT's plans", "FP64", "copies", "tcFFT",
                                                "peers"};
    for (int i = 0; i < EXPENSES; i++) {
        double ms = 0;
        for (size_t row = 0; row < count; row++)
            ms += results[row].result.spent_ms[i];
        (void)fprintf(stream, "%s %.1f on %s", i ? "," : "\nSeconds spent:", ms / 1000, names[i]);
    }
    (void)fputs(".\n", stream);
}

static int worst_first(const void *left, const void *right) {
    const row_result *rows[] = {left, right};
    double keys[2];
    // Rows without a peer follow the others, by their floors.
    for (int i = 0; i < 2; i++)
        keys[i] = fmax(lag(rows[i]), -1 / fmax(floors(rows[i], OURS), 0));
    return (keys[0] < keys[1]) - (keys[0] > keys[1]);
}

void print_summary(FILE *stream, row_result *results, size_t count) {
    (void)fputs(
        "\nGeometric means, in floors, of the rows that have each figure. Smooth lengths have no\n"
        "prime factor above 13. Better is the speed-up over the better of cuFFT and FP32, and\n"
        "behind is over 5% slower than that.\n"
        "input lengths  rows    tcFFT    cuFFT speed-up     FP32   better  behind\n",
        stream);
    for (int format = 0; format <= TCFFT_INT4; format++)
        print_class(stream, results, count, (tcfftFormat)format, true,
                    print_class(stream, results, count, (tcfftFormat)format, false, 0));
    print_fp32_class(stream, results, count, false,
                     print_fp32_class(stream, results, count, true, false));

    qsort(results, count, sizeof *results, worst_first);
    size_t behind = 0;
    while (behind < count && lag(&results[behind]) > BEHIND)
        behind++;
    if (behind)
        (void)fputs("\nThe rows behind cuFFT, the furthest first:\n", stream);
    int column = 0;
    for (size_t i = 0; i < behind; i++) {
        column += fprintf(stream, "  %s", results[i].row->name);
        if (column >= LINE_WIDTH || i + 1 == behind) {
            (void)fputc('\n', stream);
            column = 0;
        }
    }
    (void)fputs("\nThe worst rows:\n   better   floors\n", stream);
    for (size_t i = 0; i < count && i < WORST_ROWS; i++) {
        print_figure(stream, 1 / lag(&results[i]));
        print_figure(stream, floors(&results[i], OURS));
        (void)fprintf(stream, "  %s\n", results[i].row->name);
    }
    print_misses(stream, results, count);
    print_failures(stream, results, count);
    print_expenses(stream, results, count);
}
