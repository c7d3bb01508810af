// The command line of the generator of libtcsparse's kernels.
#include <stdlib.h>
#include <string.h>

#include "codegen/common/writer.h"
#include "codegen/sparse/emit.h"

int main(int count, char *words[]) {
    if (count == 4 && strcmp(words[1], "kernel") == 0)
        emit_tile_kernel(words[2], words[3]);
    else if (count > 3 && strcmp(words[1], "registry") == 0)
        emit_tile_registry(words[2], count - 3, words + 3);
    else
        fail("usage: kernel SOURCE NAME | registry SOURCE NAME...");
    return EXIT_SUCCESS;
}
