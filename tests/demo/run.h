// Runs one of the examples, and keeps what it printed.
#ifndef TESTS_DEMO_RUN_H
#define TESTS_DEMO_RUN_H

typedef struct {
    int status;
    char out[8192];
    char err[2048];
} program_run;

// The arguments start with the program, and end with NULL. A result lasts until the next run.
const program_run *run_program(const char *const *arguments);
// The same, without the program.
const program_run *run_demo_with(const char *const *arguments);
// `path` and `rate` may be NULL.
const program_run *run_demo(int size, const char *path, const char *rate);

void expect_text(const char *text, const char *part);
// It failed, printed no result, and named both.
void expect_error(const program_run *run, const char *subject, const char *cause);

#endif
