#include "tests/demo/run.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef DEMO
#define DEMO "build/examples/demo-emu"
#endif

enum { CANNOT_START = 127, MOST_ARGUMENTS = 8 };

static void read_and_close(FILE *file, char *text, size_t capacity) {
    rewind(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    ck_assert_int_eq(fclose(file), 0);
}

const program_run *run_program(const char *const *arguments) {
    static program_run run;
    const char *program = arguments[0];
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    ck_assert(out && err);

    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execv(program, (char *const *)arguments);
        _exit(CANNOT_START);
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    read_and_close(out, run.out, sizeof run.out);
    read_and_close(err, run.err, sizeof run.err);
    ck_assert_msg(WIFEXITED(status), "%s crashed: %s", program, run.err);
    run.status = WEXITSTATUS(status);
    ck_assert_msg(run.status != CANNOT_START, "cannot start %s", program);
    return &run;
}

const program_run *run_demo_with(const char *const *arguments) {
    const char *command[MOST_ARGUMENTS + 2] = {DEMO};
    for (int i = 0; arguments[i]; i++) {
        ck_assert_int_lt(i, MOST_ARGUMENTS);
        command[i + 1] = arguments[i];
    }
    return run_program(command);
}

const program_run *run_demo(int size, const char *path, const char *rate) {
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%d", size);
    return rate ? run_program((const char *[]){DEMO, "--size", digits, "--rate", rate, path, NULL})
                : run_program((const char *[]){DEMO, "--size", digits, path, NULL});
}

void expect_text(const char *text, const char *part) {
    ck_assert_msg(strstr(text, part), "expected '%s' in:\n%.1500s", part, text);
}

void expect_error(const program_run *run, const char *subject, const char *cause) {
    ck_assert_int_eq(run->status, EXIT_FAILURE);
    ck_assert_str_eq(run->out, "");
    expect_text(run->err, subject);
    expect_text(run->err, cause);
}
