// The mixed-radix kernels. Their code is in src/fft/kernels/{mixed,smooth}/device/, and the
// generator fixes its constants.
#include <stdlib.h>
#include <string.h>

#include "codegen/common/writer.h"
#include "codegen/fft/family.h"
#include "fft/kernels/smooth/kernel.h"
#include "fft/kernels/smooth/tile/tile.h"
#include "fft/problem/lengths.h"

static const int popular_lengths[] = {96,   192,  224,  384,  400,  480,  640,  768,   1000,
                                      1080, 1200, 1280, 1536, 1920, 3000, 3072, 10000, 20480};

// Powers of two have kernels for plain transforms elsewhere, and these for the rest.
enum { SHORTEST_POWER = 256, LONGEST_POWER = 16384 };

// A name is its prefix and a length, or its prefix, "to" and the largest radix.
#define ROLE(role, ...) [role] = {#role, __VA_ARGS__}
static const struct {
    const char *name, *prefix;
    const char *part, *arguments; // its header in device/, and their type
    const char *level;            // that its body takes, after a comma
    int least_radix, most_radix;  // of the kernels without a length
} roles[] = {
    ROLE(SMOOTH_PLAIN, "smooth_", "pass", "mixed_arguments", ", MIXED_GENERAL", 16, 32),
    ROLE(SMOOTH_RELAY, "relay_", "relay", "mixed_relay", ", MIXED_GENERAL", 16, 32),
    ROLE(SMOOTH_MAPPED, "mapped_", "pass", "mixed_arguments", ", MIXED_MAPPED", 16, 32),
    ROLE(SMOOTH_MAPPED_RELAY, "mapped_relay_", "relay", "mixed_relay", ", MIXED_MAPPED", 16, 32),
    ROLE(SMOOTH_CARRIED, "carried_", "pass", "mixed_carried", ", MIXED_GENERAL", 16, 24),
    ROLE(SMOOTH_MAPPED_CARRIED, "mapped_carried_", "pass", "mixed_carried", ", MIXED_MAPPED", 16,
         16),
    ROLE(SMOOTH_FILTER_KERNEL, "filter_", "filter", "smooth_arguments", "", 16, 32),
    ROLE(SMOOTH_FUSED, "fused_", "fused", "smooth_arguments", "", 32, 32)};

static const char *family_of(smooth_role role) {
    return role < SMOOTH_FILTER_KERNEL ? "mixed" : "smooth";
}

static void for_each(void (*visit)(const char *name, void *context), void *context) {
    for (smooth_role role = SMOOTH_PLAIN; role <= SMOOTH_FUSED; role++)
        for (int radix = roles[role].least_radix; radix <= roles[role].most_radix; radix += 8)
            visit(text_of("%sto%d", roles[role].prefix, radix).chars, context);
    for (size_t i = 0; i < sizeof popular_lengths / sizeof *popular_lengths; i++)
        visit(text_of("%s%d", roles[SMOOTH_PLAIN].prefix, popular_lengths[i]).chars, context);
    for (int length = SHORTEST_POWER; length <= LONGEST_POWER; length *= 2)
        for (smooth_role role = SMOOTH_FILTER_KERNEL; role <= SMOOTH_FUSED; role++)
            visit(text_of("%s%d", roles[role].prefix, length).chars, context);
}

static bool has_role(const char *name, smooth_role role) {
    return strncmp(name, roles[role].prefix, strlen(roles[role].prefix)) == 0;
}

// The last that it has, or else the first.
static smooth_role role_of(const char *name) {
    smooth_role role = SMOOTH_FUSED;
    while (role > SMOOTH_PLAIN && !has_role(name, role))
        role--;
    return role;
}

static bool has_name(const char *name) {
    return has_role(name, role_of(name));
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
}

static smooth_kernel kernel_from_name(const char *name) {
    smooth_kernel kernel = {.role = role_of(name)};
    const char *number = name + strlen(roles[kernel.role].prefix);
    if (strncmp(number, "to", 2) == 0)
        kernel.radices.largest = (int)strtol(number + 2, NULL, 10);
    else
        specialise(number, &kernel);
    // A stage keeps its matrix in registers: 16, 36 or 64 of them. Maps take as many as the last.
    int octets = kernel.role == SMOOTH_FUSED ? 4 : (kernel.radices.largest + 7) / 8;
    kernel.base.resident_threads = octets <= 2 ? 1024 : octets == 3 ? 768 : 512;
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
            out, "// %s radix %u%s.", returning ? "Back through" : "Stage of", digit->radix,
            last ? ""
            : returning
                ? ", then twiddles"
                : text_of(", then the twiddles W_%u^(k t)", digit->radix * digit->after).chars);
        write_line(out,
                   "smooth_run_%s(%s_block_of(pass), &pass->stages[%d], %u, %s, smooth_form_of(%u, "
                   "%u, %s, %d));",
                   last ? "last_stage" : "stage", family_of(kernel->role),
                   returning ? count + i : i, digit->radix,
                   kernel->role == SMOOTH_FUSED ? "tile.transforms" : "0", digit->radix,
                   4 * digit->stride, last ? finish : "SMOOTH_TWIDDLED",
                   kernel->role == SMOOTH_FUSED ? SMOOTH_MAX_RADIX : kernel->radices.largest);
    }
}

static void emit_specialised(writer *out, const smooth_kernel *kernel) {
    write_line(out, "// Load the tile.");
    if (kernel->role == SMOOTH_PLAIN) {
        write_line(out, "mixed_begin(pass, MIXED_LEAN);");
        emit_stages(out, kernel, false);
    } else if (kernel->role == SMOOTH_FILTER_KERNEL) {
        write_line(out, "const smooth_tile tile = smooth_begin_filter(pass);");
        emit_stages(out, kernel, false);
        write_line(
            out, "// The product with the spectrum, which lies in the same digit-reversed order.");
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
    write_line(out, "// Store it in natural order.");
    if (kernel->role == SMOOTH_PLAIN)
        write_line(out, "mixed_finish(pass, MIXED_LEAN);");
    else
        write_line(out, "smooth_finish_%s(pass);", roles[kernel->role].part);
}

static void emit(const char *name, const char *source_path, const char *entry_path) {
    const smooth_kernel kernel = kernel_from_name(name);
    const int threads = kernel.base.resident_threads;
    const char *family = family_of(kernel.role);
    const char *arguments = roles[kernel.role].arguments;
    const bool carries = kernel.role == SMOOTH_CARRIED || kernel.role == SMOOTH_MAPPED_CARRIED;
    writer out = writer_open(source_path);
    write_line(&out, "// %s: generated by codegen/; do not edit.", name);
    if (carries)
        write_line(&out, "#define SMOOTH_CARRIES_TABLES");
    write_line(&out, "#include \"fft/kernels/%s/device/%s.h\"", family, roles[kernel.role].part);
    write_blank(&out);
    write_open(&out, "TC_DEVICE void body(const %s *pass)", arguments);
    if (kernel.length)
        emit_specialised(&out, &kernel);
    else
        write_line(&out, "%s_run_%s(%s, %d%s);", family, roles[kernel.role].part,
                   carries ? "&pass->pass" : "pass", kernel.radices.largest,
                   roles[kernel.role].level);
    write_close(&out);
    write_blank(&out);
    write_line(&out, "TC_KERNEL(%s, body, %s, %d, 1)", name, arguments, threads);
    writer_close(&out);

    text radices = {{0}};
    for (int i = 0; i < kernel.radices.count; i++)
        text_join(&radices, ", ", text_of("%d", kernel.radices.at[i]).chars);
    out = writer_open(entry_path);
    write_line(&out, "TC_DECLARE_KERNEL(%s);", name);
    write_line(&out, "static const smooth_kernel %s = {", name);
    write_line(&out,
               "    {{\"%s\", TC_KERNEL_CODE(%s), %d, 1, 0, sizeof(%s)}, "
               "&%s_family, %d},",
               name, name, threads, arguments, family, threads);
    write_line(&out, "    %s, %d, {%d, {%s}, %d, 0}};", roles[kernel.role].name, kernel.length,
               kernel.radices.count, text_or_zero(radices).chars, kernel.radices.largest);
    writer_close(&out);
}

const gen_family smooth_generator = {"fft/kernels/mixed/kernel.h", for_each, has_name, emit};
