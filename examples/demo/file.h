// Reading a file. These end the program with the system's reason if they fail.
#ifndef DEMO_FILE_H
#define DEMO_FILE_H

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "examples/support/fail.h"

static inline FILE *open_or_fail(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("cannot open %s: %s", path, strerror(errno));
    return file;
}

// Returns fewer than `bytes` only at the end.
static inline size_t read_or_fail(FILE *file, const char *path, void *buffer, size_t bytes) {
    size_t count = fread(buffer, 1, bytes, file);
    if (ferror(file))
        fail("cannot read %s: %s", path, strerror(errno));
    return count;
}

static inline void seek_or_fail(FILE *file, const char *path, long offset, int whence) {
    if (fseek(file, offset, whence) != 0)
        fail("cannot seek in %s: %s", path, strerror(errno));
}

#endif
