// Functions of a library that is opened at run time.
#ifndef TC_RUNTIME_SYMBOLS_H
#define TC_RUNTIME_SYMBOLS_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

// ISO C has no cast from dlsym's result to a function pointer.
static inline bool tc_find_function(void *library, const char *name, void *function_pointer) {
    void *address = dlsym(library, name);
    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

#endif
