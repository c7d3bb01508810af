// The FP32 kernels. Their code is in src/fft/kernels/single/device/; the generator adds the
// butterflies, and a body. Each role has one kernel that takes any steps. Long powers of two are
// bound by their instructions, and short ones by their delays, so those also get kernels whose
// steps are fixed. These serve every plan that comes to the same steps.
#include <math.h>
#include <string.h>

#include "codegen/fft/family.h"
#include "codegen/fft/single/dft.h"
#include "fft/kernels/single/kernel.h"
#include "fft/kernels/single/radices.h"

static const struct {
    const char *name, *header, *arguments, *features;
} roles[SINGLE_ROLES] = {
    [SINGLE_PLAIN] = {"plain", "steps", "single_pass", "0"},
    [SINGLE_GENERAL] = {"general", "steps", "single_arguments",
                        "SINGLE_HAS_OPTIONS | SINGLE_HAS_SPECTRUM"},
    [SINGLE_PRIMES] = {"primes", "steps", "single_arguments",
                       "SINGLE_HAS_OPTIONS | SINGLE_HAS_SPECTRUM | SINGLE_HAS_PRIMES"},
    [SINGLE_RELAY] = {"relay", "relay", "single_pair", "0"},
    [SINGLE_CLUSTER] = {"cluster", "cluster", "single_pair", "0"}};

typedef struct {
    single_role role;
    int lengths[2]; // of the fixed passes, in complex points; or 0
    fft_real_step real_step;
} spec;

enum { MOST_KERNELS = 64 };

static int list_kernels(spec all[MOST_KERNELS]) {
    int count = 0;
    for (single_role role = SINGLE_PLAIN; role < SINGLE_ROLES; role++)
        all[count++] = (spec){.role = role};
    for (int length = 256; length <= 16384; length *= 2)
        for (fft_real_step step = FFT_NO_REAL_STEP; step <= FFT_POSTPROCESS; step++)
            if (!step || length >= 4096)
                all[count++] = (spec){SINGLE_PLAIN, {length}, step};
    for (int first = 128; first <= 1024; first *= 2) {
        for (int second = first > 128 ? first / 2 : first; second <= 2 * first && second <= 1024;
             second *= 2) {
            const single_role role = first <= 256 && second <= 256 ? SINGLE_CLUSTER : SINGLE_RELAY;
            all[count++] = (spec){role, {first, second}, FFT_NO_REAL_STEP};
            if (role == SINGLE_CLUSTER && first == 256)
                all[count++] = (spec){role, {first, second}, FFT_PREPROCESS};
        }
    }
    return count;
}

static text name_of(const spec *kernel) {
    static const char *const kinds[] = {
        [FFT_NO_REAL_STEP] = "", [FFT_PREPROCESS] = "c2r", [FFT_POSTPROCESS] = "r2c"};
    text name = text_of("single_%s", roles[kernel->role].name);
    text_join(&name, "_", kinds[kernel->real_step]);
    for (int i = 0; i < 2 && kernel->lengths[i]; i++)
        text_join(&name, "_", text_of("%d", kernel->lengths[i]).chars);
    return name;
}

static void for_each(void (*visit)(const char *name, void *context), void *context) {
    spec all[MOST_KERNELS];
    for (int i = 0, count = list_kernels(all); i < count; i++)
        visit(name_of(&all[i]).chars, context);
}

static bool find(const char *name, spec *kernel) {
    spec all[MOST_KERNELS];
    for (int i = 0, count = list_kernels(all); i < count; i++) {
        *kernel = all[i];
        if (strcmp(name, name_of(kernel).chars) == 0)
            return true;
    }
    return false;
}

static bool has_name(const char *name) {
    return find(name, &(spec){0});
}

// ---- What the device code leaves to the generator

static bool has_radix(const spec *kernel, int radix) {
    return kernel->lengths[0] ? !(radix & (radix - 1))
                              : radix <= SINGLE_LARGEST_RADIX || kernel->role == SINGLE_PRIMES;
}

static void emit_butterflies(writer *out, const spec *kernel) {
#define LISTED(radix) radix,
    static const int radices[] = {SINGLE_FOR_EACH_RADIX(LISTED) 0};
    for (const int *radix = radices; *radix; radix++)
        if (has_radix(kernel, *radix))
            emit_dft(out, *radix);
    write_open(out, "TC_DEVICE void single_dft(fft_complex *x, int radix)");
    write_open(out, "switch (radix)");
    for (const int *radix = radices; *radix; radix++)
        if (has_radix(kernel, *radix))
            write_line(out, "case %d: dft_%d(x); break;", *radix, *radix);
    write_close(out);
    write_close(out);
    write_blank(out);
}

static void emit_half_roots(writer *out) {
    write_open(out, "TC_DEVICE fft_complex single_half_root(int radix, int j)");
    write_line(out, "fft_complex root = {1, 0};");
    for (int radix = SINGLE_LEAST_PAIRED; radix <= SINGLE_LARGEST_PAIRED; radix++)
        for (int j = 1; j < radix; j++)
            write_line(out, "if (radix == %d && j == %d) root.re = %.9eF, root.im = %.9eF;", radix,
                       j, cos(M_PI * j / radix), -sin(M_PI * j / radix));
    write_line(out, "return root;");
    write_close(out);
    write_blank(out);
}

static void emit_write(writer *out, const spec *kernel) {
    write_open(out, "TC_DEVICE void single_write(void *to, const uint32_t *words, int count)");
    write_line(out, "tc_global_store%s(to, words, count);",
               kernel->role == SINGLE_RELAY ? "" : "_streaming");
    write_close(out);
    write_blank(out);
}

// ---- Fixed steps

// As the planner would choose them. Returns how many there are.
static int list_codes(const spec *kernel, int pass, int codes[SINGLE_MAX_FIXED]) {
    const int length = kernel->lengths[pass];
    const fft_real_step real_step = pass ? FFT_NO_REAL_STEP : kernel->real_step;
    const bool is_early = real_step == FFT_PREPROCESS;
    const bool is_cluster = kernel->role == SINGLE_CLUSTER;
    const int paired =
        real_step && !is_cluster ? single_paired_radix(length, SINGLE_LARGEST_PAIRED) : 0;
    const single_radices own = single_choose_radices(length,
                                                     is_cluster && pass ? SINGLE_LARGEST_RADIX
                                                     : is_early         ? paired
                                                                        : 0,
                                                     is_early ? 0 : paired);
    const bool folds = real_step && !paired;
    const int count = own.count + folds;
    for (int i = 0; i < own.count; i++) {
        const int step = i + (folds && is_early);
        const bool is_outer = step == 0 || step == count - 1;
        codes[step] = (is_outer ? SINGLE_ANY_STAGE : SINGLE_INNER_STAGE) + own.radices[i];
    }
    if (real_step)
        codes[is_early ? 0 : count - 1] =
            folds ? SINGLE_OTHER + (is_cluster ? SINGLE_MIRROR : SINGLE_FOLD)
                  : (is_early ? SINGLE_PAIRED_LOAD : SINGLE_PAIRED_STORE) + paired;
    return count;
}

static text call_for(int code) {
    if (code < SINGLE_INNER_STAGE)
        return text_of("single_stage(pass, &step, tile, job, %d, 0)", code - SINGLE_ANY_STAGE);
    if (code < SINGLE_PAIRED_LOAD)
        return text_of("single_inner_stage(pass, &step, tile, job, %d)", code - SINGLE_INNER_STAGE);
    if (code < SINGLE_PAIRED_STORE)
        return text_of("single_paired(pass, &step, tile, job, %d, FFT_INPUT)",
                       code - SINGLE_PAIRED_LOAD);
    if (code < SINGLE_OTHER)
        return text_of("single_paired(pass, &step, tile, job, %d, FFT_OUTPUT)",
                       code - SINGLE_PAIRED_STORE);
    return text_of("single_%s(pass, &step, tile)",
                   code == SINGLE_OTHER + SINGLE_FOLD ? "fold" : "load_mirrored");
}

// Returns the codes, for the entry.
static text emit_fixed_pass(writer *out, const spec *kernel, int pass) {
    const bool is_cluster = kernel->role == SINGLE_CLUSTER;
    int codes[SINGLE_MAX_FIXED] = {0};
    const int count = list_codes(kernel, pass, codes);
    text listed = {""};
    write_open(out, "TC_DEVICE void pass_%d(const single_pass *pass, const single_tile *tile)",
               pass);
    write_line(out, "uint32_t job[4];");
    write_line(out, "single_step step;");
    for (int i = 0; i < count; i++) {
        text_join(&listed, ", ", text_of("%d", codes[i]).chars);
        if (is_cluster && pass && !i)
            continue;
        const bool is_last = i == count - 1;
        text flags = text_of("%s", !i                                 ? "SINGLE_LOADS"
                                   : is_last && (pass || !is_cluster) ? "SINGLE_STORES"
                                                                      : "");
        text_join(&flags, " | ",
                  is_last && kernel->real_step == FFT_POSTPROCESS ? "SINGLE_POSTPROCESSES" : "");
        write_line(out, "step = single_begin_step(pass, job, %d, %s, %s);", i,
                   text_or_zero(flags).chars, is_last && !pass ? "true" : "false");
        write_line(out, "%s;", call_for(codes[i]).chars);
    }
    write_close(out);
    write_blank(out);
    return text_of("{%s}", listed.chars);
}

// ---- Kernels

static void emit_relay(writer *out, bool is_fixed) {
    write_line(out, "const fft_turn turn = fft_begin_turn(&args->turns, args->mailbox);");
    write_line(out, "if (!turn.exists) return;");
    write_line(out, "const single_tile tile = single_tile_of_turn(args, &turn);");
    if (is_fixed)
        write_line(out, "if (turn.second) pass_1(&args->passes[1], &tile); else "
                        "pass_0(args->passes, &tile);");
    else
        write_line(out, "single_run_steps(&args->passes[turn.second], NULL, &tile, 0, 0);");
    write_line(out, "fft_end_turn(&args->turns, args->mailbox, &turn);");
}

static void emit_cluster(writer *out, bool is_fixed) {
    write_loop(out, is_fixed ? "TC_UNROLL" : "TC_ROLLED", "second", 2);
    write_line(out, "const single_tile tile = single_begin_share(args, second);");
    if (is_fixed)
        write_line(
            out, "if (second) pass_1(&args->passes[1], &tile); else pass_0(args->passes, &tile);");
    else
        write_line(out, "single_run_steps(&args->passes[second], NULL, &tile, second, 0);");
    write_close(out);
}

static void emit_one_pass(writer *out, const spec *kernel) {
    const bool is_plain = kernel->role == SINGLE_PLAIN;
    write_line(out, "const single_pass *pass = %s;", is_plain ? "args" : "&args->pass");
    write_line(out, "const single_tile tile = single_begin_pass(pass);");
    if (kernel->lengths[0])
        write_line(out, "pass_0(pass, &tile);");
    else
        write_line(out, "single_run_steps(pass, %s, &tile, 0, %s);",
                   is_plain ? "NULL" : "args->options", roles[kernel->role].features);
}

static void emit(const char *name, const char *source_path, const char *entry_path) {
    spec kernel = {0};
    find(name, &kernel);
    const char *arguments = roles[kernel.role].arguments;
    const int threads = SINGLE_MAX_THREADS / (kernel.role == SINGLE_PRIMES ? 2 : 1);
    writer out = writer_open(source_path);
    write_line(&out, "// %s: generated by codegen/; do not edit.", name);
    write_line(&out, "#include \"fft/kernels/single/device/%s.h\"", roles[kernel.role].header);
    write_blank(&out);
    emit_butterflies(&out, &kernel);
    emit_half_roots(&out);
    emit_write(&out, &kernel);
    text codes = {""};
    for (int pass = 0; pass < 2 && kernel.lengths[pass]; pass++)
        text_join(&codes, ", ", emit_fixed_pass(&out, &kernel, pass).chars);
    write_open(&out, "TC_DEVICE void body(const %s *args)", arguments);
    if (kernel.role == SINGLE_RELAY)
        emit_relay(&out, kernel.lengths[0]);
    else if (kernel.role == SINGLE_CLUSTER)
        emit_cluster(&out, kernel.lengths[0]);
    else
        emit_one_pass(&out, &kernel);
    write_close(&out);
    write_blank(&out);
    write_line(&out, "TC_KERNEL(%s, body, %s, %d, 1)", name, arguments, threads);
    writer_close(&out);

    out = writer_open(entry_path);
    write_line(&out, "TC_DECLARE_KERNEL(%s);", name);
    write_line(&out, "static const single_kernel %s = {", name);
    write_line(&out,
               "    {{\"%s\", TC_KERNEL_CODE(%s), %d, %d, 0, sizeof(%s)}, &single_family, %d},",
               name, name, threads, kernel.role == SINGLE_CLUSTER ? 2 : 1, arguments, threads);
    write_line(&out, "    %d, {%s}};", kernel.role, codes.chars[0] ? codes.chars : "{0}");
    writer_close(&out);
}

const gen_family single_generator = {"fft/kernels/single/kernel.h", for_each, has_name, emit};
