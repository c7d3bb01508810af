// Writes a product or gradient kernel, and the tables of them.
#ifndef CODEGEN_SPARSE_EMIT_H
#define CODEGEN_SPARSE_EMIT_H

void emit_tile_kernel(const char *path, const char *name);
void emit_tile_registry(const char *path, int count, char *const names[]);

#endif
