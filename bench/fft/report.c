#include "bench/fft/report.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "examples/support/fail.h"

static void end_line(FILE *stream) {
    if (fputc('\n', stream) == EOF || fflush(stream) != 0 || ferror(stream))
        fail("cannot write the results: %s", strerror(errno));
}

static void write_table_line(const bench_report *report, bool headings) {
    for (const report_column *column = report->columns; column->name; column++) {
        const char *cell = report->cells[column->cell][0] ? report->cells[column->cell] : "-";
        if (column->heading)
            (void)fprintf(report->table, " %*s", column->width, headings ? column->heading : cell);
    }
    end_line(report->table);
}

// The machine is on every row, so that the file stays plain CSV and rows can be merged.
static void write_csv_line(const bench_report *report, FILE *csv, bool headings) {
    const machine_info *machine = &report->machine;
    for (const report_column *column = report->columns; column->name; column++)
        (void)fprintf(csv, "%s,", headings ? column->name : report->cells[column->cell]);
    if (headings)
        (void)fputs("gpu,driver,cufft_version", csv);
    else
        (void)fprintf(csv, "\"%s\",%s,%s", machine->gpu, machine->driver, machine->cufft);
    end_line(csv);
}

static void write_line(const bench_report *report, bool headings) {
    if (report->table)
        write_table_line(report, headings);
    for (size_t i = 0; i < sizeof report->csv / sizeof report->csv[0]; i++)
        if (report->csv[i])
            write_csv_line(report, report->csv[i], headings);
}

void report_open(bench_report *report, const bench_options *options, const char *legend,
                 const report_column columns[MAX_CELLS]) {
    *report = (bench_report){.machine = open_machine()};
    memcpy(report->columns, columns, sizeof report->columns);
    *(options->csv_on_stdout ? &report->csv[0] : &report->table) = stdout;
    if (options->csv_path) {
        report->csv[1] = fopen(options->csv_path, "w");
        if (!report->csv[1])
            fail("cannot write %s: %s", options->csv_path, strerror(errno));
    }
    const machine_info *machine = &report->machine;
    if (report->table && machine->cufft[0])
        printf("%s, driver %s, cuFFT %s\n%s\n\n", machine->gpu, machine->driver, machine->cufft,
               legend);
    else if (report->table)
        printf("tcFFT on %s\n%s\n\n", machine->gpu, legend);
    write_line(report, true);
}

void report_close(bench_report *report) {
    if (report->csv[1] && fclose(report->csv[1]) != 0)
        fail("cannot write the results: %s", strerror(errno));
}

void report_text(bench_report *report, int cell, const char *text) {
    (void)snprintf(report->cells[cell], MAX_NAME, "%s", text);
}

void report_number(bench_report *report, int cell, const char *format, double value) {
    if (!isnan(value))
        (void)snprintf(report->cells[cell], MAX_NAME, format, value);
}

void report_end_row(bench_report *report) {
    if (isatty(STDERR_FILENO))
        (void)fputs("\033[K", stderr);
    write_line(report, false);
    memset(report->cells, 0, sizeof report->cells);
}
