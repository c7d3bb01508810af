#include "runtime/status.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char last_message[512];

void tc_set_message(const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(last_message, sizeof last_message, format, values);
    va_end(values);
}

const char *tc_last_message(void) {
    return last_message;
}
