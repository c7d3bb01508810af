#include "codegen/fft/pow2/emit/matrix.h"

#include <math.h>
#include <string.h>

#include "runtime/half.h"

// The phase of the DFT matrix's entry whose frequency and time have these bits set.
static uint32_t phase_between(const gen_tile *tile, bit_set frequency, bit_set time) {
    uint32_t phase = 0;
    for (int done = 0; done < MAX_BITS; done++)
        for (int pending = 0; pending < MAX_BITS && set_has(frequency, done); pending++)
            phase += set_has(time, pending) ? tile_phase(tile, done, pending) : 0;
    return phase;
}

// Times these, the sines of sixteenths and of eighths of a circle are nearly exact in the format.
static double gain_of(const gen_tile *tile, const bit_list *digit, bool bf16) {
    int longest = 0;
    for (int axis = 0; axis < TILE_AXES; axis++)
        longest = larger(longest, set_size(list_set(digit) & tile->axis[axis]));
    if (longest == 4)
        return bf16 ? 145.0 / 256 : 1905.0 / 2048;
    if (longest == 3)
        return bf16 ? 239.0 / 256 : 1970.0 / 2048;
    return 1;
}

static bit_set bit_if(bool wanted, int bit) {
    return wanted ? set_of(bit) : 0;
}

static bit_set lane_bits(const bit_list *lanes, int first, int count, int lane) {
    bit_set set = 0;
    for (int i = first; i < first + count; i++)
        set |= bit_if(lane >> i & 1, lanes->at[i]);
    return set;
}

// An entry is zero or normal, and lies far from a tie.
static uint32_t rounded(double entry, bool bf16) {
    float value = (float)entry;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bf16 ? (bits + 0x8000U) >> 16 : tc_float_to_half(value);
}

// A complex entry is a real 2x2 block: the first word gives the real part, the second the other.
static void store_entry(uint32_t words[2], uint32_t phase, double sign, double gain, bool bf16) {
    double angle = sign * 2 * M_PI * ldexp(phase, -32);
    double re = phase % (1U << 31) == 1U << 30 ? 0 : gain * cos(angle);
    double im = phase % (1U << 31) == 0 ? 0 : gain * sin(angle);
    words[0] = rounded(re, bf16) | rounded(-im, bf16) << 16;
    words[1] = rounded(im, bf16) | rounded(re, bf16) << 16;
}

static void fill(const gen_tile *tile, const gen_stage *stage, bool bf16, gen_matrix *result) {
    memset(result, 0, sizeof *result);
    result->blocks = stage->half < 0 ? 1 : 4;
    result->gain = gain_of(tile, &stage->digit, bf16);
    uint32_t *words = result->words;
    for (int sign = -1; sign <= 1; sign += 2) {
        for (int block = 0; block < result->blocks; block++) {
            for (int lane = 0; lane < 32; lane++) {
                bit_set frequency =
                    lane_bits(&stage->out.lanes, 2, 3, lane) | bit_if(block / 2, stage->upper);
                bit_set time =
                    lane_bits(&stage->in.lanes, 0, 2, lane) | bit_if(block % 2, stage->half);
                for (int row = 0; row < 2; row++, words += 2)
                    store_entry(words,
                                phase_between(tile, frequency, time | bit_if(row, stage->row)),
                                sign, result->gain, bf16);
            }
        }
    }
}

static int find_or_keep(gen_matrices *all) {
    const gen_matrix *newest = &all->distinct[all->count];
    for (int i = 0; i < all->count; i++)
        if (memcmp(all->distinct[i].words, newest->words, sizeof newest->words) == 0)
            return i;
    return all->count++;
}

void matrices_collect(const gen_schedule *schedule, gen_matrices *all) {
    all->count = 0;
    for (int i = 0; i < schedule->step_count; i++) {
        const gen_phase *phase = &schedule->steps[i].phase;
        for (int j = 0; j < MAX_STAGES; j++) {
            all->of_stage[i][j] = -1;
            if (j < phase->stage_count && phase->stages[j].digit.count) {
                fill(&schedule->tile, &phase->stages[j], false, &all->distinct[all->count]);
                all->of_stage[i][j] = find_or_keep(all);
            }
        }
    }
    all->bf16 = (gen_matrix){.gain = 1};
    if (all->of_stage[0][0] == 0)
        fill(&schedule->tile, &schedule->steps[0].phase.stages[0], true, &all->bf16);
}

static void emit_words(writer *out, const gen_matrix *table) {
    enum { PER_LINE = 16 };
    for (int first = 0; first < table->blocks * MATRIX_WORDS / 4; first += PER_LINE) {
        text line = {{0}};
        for (int word = first; word < first + PER_LINE; word++)
            text_join(&line, " ", text_of("0x%08x,", table->words[word]).chars);
        write_line(out, "%s", line.chars);
    }
}

void emit_matrix_tables(writer *out, const char *prefix, const gen_matrices *all) {
    for (int i = 0; i < all->count; i++) {
        write_line(out, "// A radix-%d DFT matrix, forward and inverse, times %.6g.%s",
                   all->distinct[i].blocks == 1 ? 8 : 16, all->distinct[i].gain,
                   i ? "" : " Its BF16 form follows.");
        write_open(out, "TC_TABLE uint32_t %stable%d[] =", prefix, i);
        emit_words(out, &all->distinct[i]);
        if (i == 0)
            emit_words(out, &all->bf16);
        out->depth--;
        write_line(out, "};");
        write_blank(out);
    }
}

void emit_matrix_load(writer *out, const char *prefix, const gen_matrices *all, int number,
                      const char *bf16) {
    write_line(out, "fft_load_matrix(matrix%d, %stable%d, %d, pass->inverse + 2 * %s);", number,
               prefix, number, all->distinct[number].blocks, bf16);
}
