// The kernel generator's command line.
#include <stdlib.h>
#include <string.h>

#include "codegen/common/writer.h"
#include "codegen/fft/pow2/catalog.h"
#include "codegen/fft/pow2/emit/kernel.h"
#include "codegen/fft/registry.h"
#include "codegen/fft/smooth.h"

static void write_make_line(const char *name, void *out) {
    write_line(out, "CATALOG += %s", name);
}

int main(int count, char *words[]) {
    const char *command = count > 1 ? words[1] : "";
    if (strcmp(command, "catalog") == 0 && count == 3) {
        writer out = writer_open(words[2]);
        catalog_for_each(write_make_line, &out);
        smooth_for_each(write_make_line, &out);
        writer_close(&out);
    } else if (strcmp(command, "kernel") == 0 && count == 5) {
        (smooth_has_name(words[2]) ? smooth_emit_kernel : emit_kernel)(words[2], words[3],
                                                                       words[4]);
    } else if (strcmp(command, "registry") == 0 && count > 3) {
        emit_registry(words[2], count - 3, words + 3);
    } else {
        fail("usage: catalog MAKEFILE | kernel NAME SOURCE ENTRY | registry SOURCE NAME...");
    }
    return EXIT_SUCCESS;
}
