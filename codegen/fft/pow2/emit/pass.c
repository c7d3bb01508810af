#include "codegen/fft/pow2/emit/pass.h"

#include "codegen/fft/pow2/emit/exchange.h"
#include "codegen/fft/pow2/emit/mapped.h"
#include "codegen/fft/pow2/emit/notation.h"
#include "codegen/fft/pow2/emit/range.h"
#include "codegen/fft/pow2/emit/real.h"
#include "codegen/fft/pow2/emit/series.h"
#include "codegen/fft/pow2/emit/transfer.h"

enum { KEPT_MATRIX_BLOCKS = 5 };

static void emit_load_functions(writer *out, const char *prefix, const gen_schedule *schedule) {
    const pass_spec *spec = &schedule->spec;
    if (spec_maps(spec, FFT_INPUT)) {
        emit_mapped_load(out, prefix, schedule);
        return;
    }
    if (spec_preprocesses(spec))
        emit_preprocessing_load(out, prefix, schedule);
    if (spec_pairs_columns(spec))
        emit_column_pair_load(out, prefix, schedule);
    emit_load(out, prefix, schedule);
    if (spec->mapped)
        emit_rescaling(out, prefix, schedule);
    else
        emit_range_functions(out, prefix, schedule);
}

void emit_pass_functions(writer *out, const pass_code *pass) {
    const gen_schedule *schedule = &pass->schedule;
    emit_matrix_tables(out, pass->prefix, &pass->matrices);
    emit_load_functions(out, pass->prefix, schedule);
    if (spec_has_real_step(&schedule->spec))
        emit_real_functions(out, schedule);
    for (int i = 0; i < schedule->step_count; i++)
        emit_step(out, pass, i);
    if (spec_pairs_columns(&schedule->spec))
        emit_postprocessing_store(out, pass->prefix, schedule);
    if (spec_maps(&schedule->spec, FFT_OUTPUT))
        emit_mapped_store(out, pass->prefix, schedule);
    else
        emit_store(out, pass->prefix, schedule);
}

void emit_load_call(writer *out, const pass_code *pass, const char *tile) {
    if (spec_maps(&pass->schedule.spec, FFT_INPUT))
        write_line(out, "%sload(options, %s);", pass->prefix, tile);
    else
        write_line(out, "%sload(pass, %s, 0);", pass->prefix, tile);
}

static bool matrices_are_kept(const gen_matrices *all) {
    int blocks = 0;
    for (int i = 0; i < all->count; i++)
        blocks += all->distinct[i].blocks;
    return blocks <= KEPT_MATRIX_BLOCKS;
}

static bool step_uses(const gen_matrices *all, int step, int number) {
    return step >= 0 && (all->of_stage[step][0] == number || all->of_stage[step][1] == number);
}

// Whether the first stage finds its matrix in the format of its input.
static bool starts_in_any_format(const pass_code *pass) {
    const gen_matrices *all = &pass->matrices;
    return all->of_stage[0][0] == 0 && !matrices_swap_in_step(all) && !pass->schedule.spec.mapped;
}

static void emit_load_for(writer *out, const pass_code *pass, int number, int step) {
    bool is_first = number == 0 && step == 0 && starts_in_any_format(pass);
    emit_matrix_load(out, pass->prefix, &pass->matrices, number, is_first ? "pass->narrows" : "0");
}

void emit_matrix_declarations(writer *out, const pass_code *pass) {
    for (int i = 0; i < pass->matrices.count; i++)
        write_line(out, "uint32_t matrix%d[%d];", i, 4 * pass->matrices.distinct[i].blocks);
}

void emit_kept_matrices(writer *out, const pass_code *pass) {
    for (int i = 0; i < pass->matrices.count && matrices_are_kept(&pass->matrices); i++)
        emit_load_for(out, pass, i, 0);
}

// Where later steps go on with the first stage's matrix, BF16 changes its format after the first
// step, and a cluster changes it back for the next tile.
static bool changes_format(const pass_code *pass, int step) {
    const gen_matrices *all = &pass->matrices;
    bool kept = matrices_are_kept(all);
    bool goes_on = false;
    for (int later = 1; later < (kept ? pass->schedule.step_count : 2); later++)
        goes_on |= later < pass->schedule.step_count && step_uses(all, later, 0);
    return goes_on && starts_in_any_format(pass) &&
           (step == 1 || (step == 0 && kept && pass->schedule.spec.cluster_bits));
}

void emit_matrices_for(writer *out, const pass_code *pass, int step) {
    const gen_matrices *all = &pass->matrices;
    for (int i = 0; i < all->count && !matrices_are_kept(all); i++)
        if (step_uses(all, step, i) && !step_uses(all, step - 1, i))
            emit_load_for(out, pass, i, step);
    if (changes_format(pass, step)) {
        write_line(out, "// The first stage of BF16 has its matrix in that format%s.",
                   step ? ", and later stages in FP16" : "");
        write_open(out, "if (pass->narrows)");
        emit_load_for(out, pass, 0, step);
        write_close(out);
    }
}

void emit_step_call(writer *out, const pass_code *pass, int step, const char *buffer,
                    const char *target) {
    text matrices = {{0}};
    for (int i = 0; i < MAX_STAGES && pass->matrices.of_stage[step][i] >= 0; i++)
        text_join(&matrices, "", text_of(", matrix%d", pass->matrices.of_stage[step][i]).chars);
    write_line(out, "%sstep%d(pass, tile, %s, %s%s); // radix %s", pass->prefix, step, buffer,
               target, matrices.chars, step_radices(&pass->schedule.steps[step].phase).chars);
}

void emit_exchange_before(writer *out, const pass_code *pass, int step) {
    emit_matrices_for(out, pass, step);
    write_line(out, "tc_block_sync(); // the warps exchange points through shared memory");
}

void emit_steps(writer *out, const pass_code *pass, int first, int end, const char *buffer) {
    for (int step = first; step < end; step++) {
        if (step > first)
            emit_exchange_before(out, pass, step);
        emit_step_call(out, pass, step, buffer, buffer);
    }
}

static void emit_then_sync(writer *out, const char *condition, const char *call) {
    write_open(out, "if (%s)", condition);
    write_line(out, "%s;", call);
    write_line(out, "tc_block_sync();");
    write_close(out);
}

// FP16 and packed tiles take only the second of the two rounds. A relay's second pass never
// pre-processes.
void emit_start(writer *out, const pass_code *pass) {
    const char *prefix = pass->prefix;
    if (pass->schedule.spec.mapped) {
        write_line(out, "%s%s;", prefix,
                   pass->schedule.spec.role == PASS_SECOND ? "rescale()"
                                                           : "convert(options, tile)");
        return;
    }
    if (pass->schedule.spec.role == PASS_SECOND) {
        write_line(out, "%sfind_amax(pass); // BF16", prefix);
        return;
    }
    write_line(
        out,
        "// Round 0 finds the amax of BF16. Round 1 leaves a C2R's pre-processed points in FP16.");
    if (spec_has_real_step(&pass->schedule.spec))
        write_line(out, "fft_complex ends[2] = {{0, 0}, {0, 0}};");
    write_line(out, "TC_ROLLED");
    write_open(out,
               "for (int round = !pass->bf16 || (%s); round < 2 - (int)pass->narrows; round++)",
               packed_condition(&pass->schedule, FFT_INPUT).chars);
    write_line(out, "pow2_preprocess_round preprocessing = {round == 0, %d};",
               range_factors_offset(&pass->schedule));
    emit_then_sync(out, "pass->path[FFT_INPUT] == POW2_BY_PREPROCESSING",
                   text_of("%sload_preprocessed(pass, tile, &preprocessing)", prefix).chars);
    if (spec_has_real_step(&pass->schedule.spec))
        emit_then_sync(out, "pass->real_step == FFT_PREPROCESS",
                       "preprocess(pass, tile, &preprocessing, ends)");
    write_line(out, "if (round == 0)");
    write_line(out, "    %sfind_amax(pass);", prefix);
    write_close(out);
}

void emit_finish(writer *out, const pass_code *pass, const char *buffer) {
    write_line(out, "// Epilogue: %sthe store%s.",
               spec_has_real_step(&pass->schedule.spec) ? "R2C post-processing, and " : "",
               pass->schedule.direct ? ", unless the last step has stored from registers" : "");
    if (pass->schedule.direct)
        write_open(out, "if (!(%s))", direct_condition(&pass->schedule).chars);
    if (pass->schedule.spec.cluster_bits && spec_pairs_columns(&pass->schedule.spec)) {
        write_open(out, "if (pass->path[FFT_OUTPUT] == POW2_BY_POSTPROCESSING)");
        write_line(out, "tc_cluster_arrive_local(); // some mirror images are in other blocks");
        write_line(out, "tc_cluster_wait();");
        write_close(out);
    }
    write_line(out, "tc_block_sync();");
    if (spec_has_real_step(&pass->schedule.spec)) {
        write_open(out, "if (pass->real_step == FFT_POSTPROCESS)");
        write_line(out, "postprocess(pass, tile);");
        write_line(out, "if (%s)", packed_condition(&pass->schedule, FFT_OUTPUT).chars);
        write_line(out, "    return; // it has stored the half spectra itself");
        write_line(out, "tc_block_sync();");
        write_close(out);
    }
    write_line(out, "%sstore(%s, tile, %s);", pass->prefix,
               spec_maps(&pass->schedule.spec, FFT_OUTPUT) ? "options" : "pass", buffer);
    if (pass->schedule.direct)
        write_close(out);
}

text pass_radices(const gen_schedule *schedule) {
    text radices = {{0}};
    for (int i = 0; i < schedule->step_count; i++) {
        if (i > 0)
            text_join(&radices, " ", i - 1 == schedule->exchange_step ? "||" : "|");
        text_join(&radices, " ", step_radices(&schedule->steps[i].phase).chars);
    }
    return radices;
}
