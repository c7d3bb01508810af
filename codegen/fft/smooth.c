#include "codegen/fft/smooth.h"

#include <stdlib.h>
#include <string.h>

#include "codegen/common/writer.h"
#include "codegen/fft/registers.h"
#include "fft/kernels/smooth/tile/layout.h"
#include "fft/kernels/sum/arguments.h"
#include "fft/problem/lengths.h"

static const int popular_lengths[] = {96,   192,  224,  384,  400,  480,  640,  768,   1000,
                                      1080, 1200, 1280, 1536, 1920, 3000, 3072, 10000, 20480};

// Powers of two have kernels for plain transforms elsewhere, and these for the rest.
enum { SHORTEST_POWER = 256, LONGEST_POWER = 16384 };

// From 2048, each is at most half as long again as the one before; less where a point costs more.
static const int bluestein_lengths[] = {1024, 2048, 3072, 4096, 6144, 8192, 10240, 12288, 16384};

// A name is its prefix and a length, or its prefix, "to" and the largest radix.
static const char *const prefixes[] = {[SMOOTH_PLAIN] = "smooth_",
                                       [SMOOTH_FILTER_KERNEL] = "filter_",
                                       [SMOOTH_FUSED] = "fused_",
                                       [SMOOTH_CONVOLVER] = "convolver_",
                                       [SMOOTH_SPECTROMETER] = "spectrometer_",
                                       [SMOOTH_BLUESTEIN] = "bluestein_",
                                       [SMOOTH_SUM] = "sum_rows"};
static const char *const role_names[] = {
    "SMOOTH_PLAIN",        "SMOOTH_FILTER_KERNEL", "SMOOTH_FUSED", "SMOOTH_CONVOLVER",
    "SMOOTH_SPECTROMETER", "SMOOTH_BLUESTEIN",     "SMOOTH_SUM"};
static const char *const parts[] = {"plain",        "filter",    "fused", "convolver",
                                    "spectrometer", "bluestein", "sum"};

void smooth_for_each(void (*visit)(const char *name, void *context), void *context) {
    static const char *const general[] = {"smooth_to16", "smooth_to24", "smooth_to32",
                                          "filter_to16", "filter_to24", "filter_to32",
                                          "fused_to32",  "sum_rows"};
    for (size_t i = 0; i < sizeof popular_lengths / sizeof *popular_lengths; i++) {
        visit(text_of("%s%d", prefixes[SMOOTH_PLAIN], popular_lengths[i]).chars, context);
        if (line_exists(popular_lengths[i]))
            visit(text_of("%s%d", prefixes[SMOOTH_SPECTROMETER], popular_lengths[i]).chars,
                  context);
    }
    for (int length = SHORTEST_POWER; length <= LONGEST_POWER; length *= 2)
        for (smooth_role role = SMOOTH_FILTER_KERNEL;
             role <= (line_exists(length) ? SMOOTH_SPECTROMETER : SMOOTH_FUSED); role++)
            visit(text_of("%s%d", prefixes[role], length).chars, context);
    for (size_t i = 0; i < sizeof bluestein_lengths / sizeof *bluestein_lengths; i++)
        visit(text_of("%s%d", prefixes[SMOOTH_BLUESTEIN], bluestein_lengths[i]).chars, context);
    for (size_t i = 0; i < sizeof general / sizeof *general; i++)
        visit(general[i], context);
}

static int role_of(const char *name) {
    for (int role = SMOOTH_PLAIN; role <= SMOOTH_SUM; role++)
        if (strncmp(name, prefixes[role], strlen(prefixes[role])) == 0)
            return role;
    return -1;
}

bool smooth_has_name(const char *name) {
    return role_of(name) >= 0;
}

static void specialise(const char *digits, smooth_kernel *kernel) {
    char *end = NULL;
    long length = strtol(digits, &end, 10);
    if (*end || length < 2 || length > SMOOTH_MAX_TILE_POINTS ||
        !fft_is_smooth(length, FFT_LARGEST_RADIX_PRIME))
        fail("SIZES has '%s', but a specialised length is from 2 to %d, with no prime factor above "
             "%d; every other length works without one",
             digits, SMOOTH_MAX_TILE_POINTS, FFT_LARGEST_RADIX_PRIME);
    kernel->length = (int)length;
    kernel->radices = smooth_choose_radices(
        kernel->length, (smooth_demands){.gathered = kernel->role == SMOOTH_PLAIN}, NULL);
    for (int i = 0; i < kernel->radices.count; i++)
        if (kernel->radices.at[i] > kernel->largest_radix)
            kernel->largest_radix = kernel->radices.at[i];
}

static bool is_line(const smooth_kernel *kernel) {
    return kernel->role == SMOOTH_CONVOLVER || kernel->role == SMOOTH_SPECTROMETER ||
           kernel->role == SMOOTH_BLUESTEIN;
}

static smooth_kernel kernel_from_name(const char *name) {
    smooth_kernel kernel = {.role = (smooth_role)role_of(name)};
    const char *number = name + strlen(prefixes[kernel.role]);
    if (is_line(&kernel))
        return line_kernel(kernel.role, (int)strtol(number, NULL, 10));
    if (strncmp(number, "to", 2) == 0)
        kernel.largest_radix = (int)strtol(number + 2, NULL, 10);
    else if (kernel.role != SMOOTH_SUM)
        specialise(number, &kernel);
    // A stage keeps its matrix in registers: 16, 36 or 64 of them. Maps take as many as the last.
    int octets = kernel.role == SMOOTH_FUSED ? 4 : (kernel.largest_radix + 7) / 8;
    kernel.resident_threads = kernel.role == SMOOTH_SUM ? SUM_THREADS
                              : octets <= 2             ? 1024
                              : octets == 3             ? 768
                                                        : 512;
    kernel.code.threads = kernel.resident_threads;
    return kernel;
}

// The stages in one direction: forward from the first digit, or back from the last.
static void emit_stages(writer *out, const smooth_kernel *kernel, bool returning) {
    const char *finish = kernel->role == SMOOTH_PLAIN   ? "SMOOTH_SCALED_ALIKE"
                         : kernel->role == SMOOTH_FUSED ? "SMOOTH_SUMMED"
                                                        : "SMOOTH_SCALED_BY_TRANSFORM";
    const smooth_tile_shape shape = {1, {kernel->radices}, SMOOTH_BATCH_SLOWEST, false, 1};
    const smooth_layout layout = smooth_lay_out(&shape, true);
    const int count = layout.digit_count;
    for (int i = 0; i < count; i++) {
        const smooth_digit *digit = &layout.digits[returning ? count - 1 - i : i];
        bool last = i == count - 1;
        write_line(
            out, "smooth_run_%s(pass, &pass->stages[%d], %u, %s, smooth_form_of(%u, %u, %s, %d));",
            last ? "last_stage" : "stage", returning ? count + i : i, digit->radix,
            kernel->role == SMOOTH_FUSED ? "tile.transforms" : "0", digit->radix, 4 * digit->stride,
            last ? finish : "SMOOTH_TWIDDLED",
            kernel->role == SMOOTH_FUSED ? SMOOTH_MAX_RADIX : kernel->largest_radix);
    }
}

static void emit_specialised(writer *out, const smooth_kernel *kernel) {
    if (kernel->role == SMOOTH_PLAIN) {
        write_line(out, "smooth_begin_plain(pass);");
        emit_stages(out, kernel, false);
    } else if (kernel->role == SMOOTH_FILTER_KERNEL) {
        write_line(out, "const smooth_tile tile = smooth_begin_filter(pass);");
        emit_stages(out, kernel, false);
        write_line(out, "smooth_apply_spectrum(pass, &tile);");
        emit_stages(out, kernel, true);
    } else {
        write_line(out, "TC_ROLLED");
        write_open(out, "for (uint32_t repeat = 0;; repeat++)");
        write_line(out, "const smooth_tile tile = smooth_begin_fused(pass, repeat);");
        emit_stages(out, kernel, false);
        write_line(out, "if (!smooth_end_fused_tile(pass, &tile))");
        write_line(out, "    break;");
        write_close(out);
    }
    write_line(out, "smooth_finish_%s(pass);", parts[kernel->role]);
}

static void emit_source(const char *path, const char *name, const smooth_kernel *kernel) {
    const char *type = kernel->role == SMOOTH_SUM ? "sum_arguments" : "smooth_arguments";
    writer out = writer_open(path);
    write_line(&out, "// %s: generated by codegen/; do not edit.", name);
    write_line(&out, "#include \"fft/kernels/%s/%s.h\"",
               is_line(kernel)              ? "registers/device"
               : kernel->role == SMOOTH_SUM ? "sum"
                                            : "smooth/device",
               parts[kernel->role]);
    write_blank(&out);
    write_open(&out, "TC_DEVICE void body(const %s *pass)", type);
    if (is_line(kernel)) {
        write_line(&out, "const reg_shape line = {%d, %d, %d, %d};", kernel->line.rows,
                   kernel->line.tail, kernel->line.warps, kernel->line.padded);
        write_line(&out, "reg_run_%s(pass, line);", parts[kernel->role]);
    } else if (kernel->length)
        emit_specialised(&out, kernel);
    else if (kernel->role == SMOOTH_SUM)
        write_line(&out, "sum_run(pass);");
    else
        write_line(&out, "smooth_run_%s(pass, %d);", parts[kernel->role], kernel->largest_radix);
    write_close(&out);
    write_blank(&out);
    const int blocks = kernel->resident_threads / kernel->code.threads;
    write_line(&out, "TC_KERNEL(%s, body, %s, %d, TC_IS_TUNED ? %d : %d)", name, type,
               kernel->code.threads, blocks, blocks > 1 ? blocks * 3 / 4 : 1);
    writer_close(&out);
}

static void emit_entry(const char *path, const char *name, const smooth_kernel *kernel) {
    text radices = {{0}};
    for (int i = 0; i < kernel->radices.count; i++)
        text_join(&radices, ", ", text_of("%d", kernel->radices.at[i]).chars);
    writer out = writer_open(path);
    write_line(&out, "TC_DECLARE_KERNEL(%s);", name);
    write_line(&out, "static const smooth_kernel %s = {", name);
    write_line(&out, "    {\"%s\", TC_KERNEL_CODE(%s), %d, 1, %s},", name, name,
               kernel->code.threads,
               kernel->role == SMOOTH_SUM ? "SUM_SHARED_BYTES, sizeof(sum_arguments)"
                                          : "0, sizeof(smooth_arguments)");
    write_line(&out, "    %s, %d, %d, %d, {%d, {%s}}, {%d, %d, %d, %d}};", role_names[kernel->role],
               kernel->resident_threads, kernel->largest_radix, kernel->length,
               kernel->radices.count, text_or_zero(radices).chars, kernel->line.rows,
               kernel->line.tail, kernel->line.warps, kernel->line.padded);
    writer_close(&out);
}

void smooth_emit_kernel(const char *name, const char *source_path, const char *entry_path) {
    smooth_kernel kernel = kernel_from_name(name);
    emit_source(source_path, name, &kernel);
    emit_entry(entry_path, name, &kernel);
}
