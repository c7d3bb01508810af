#include "bench/fft/targets.h"

#include <stdio.h>
#include <string.h>

enum { CALL_SAMPLES = 1 << 27, CLIP_SAMPLES = 480000, LEAST_BATCH = 8, LONGEST_ANY_LENGTH = 8192 };

// A row as it is being spelled. Without `random`, each choice is the usual one.
typedef struct {
    char *text; // with MAX_NAME characters of room
    test_shape shape;
    test_random *random;
} spelling;

#define SPELL(row, ...) (void)snprintf((row)->text, MAX_NAME, __VA_ARGS__)

static long long choose(const spelling *row, long long usual, long long least, long long most) {
    return row->random ? random_between(row->random, (int)least, (int)most) : usual;
}

static long long batch_for(long long item_samples) {
    return item_samples < CALL_SAMPLES ? CALL_SAMPLES / item_samples : 1;
}

// The shortest hop is the most work a byte.
static long long choose_hop(const spelling *row) {
    long long n = row->shape.n[0];
    return choose(row, n / 4, n / 4, n);
}

static long long choose_clip(const spelling *row) {
    return choose(row, CLIP_SAMPLES, CLIP_SAMPLES / 30, 4LL * CLIP_SAMPLES);
}

static void spell_power(const spelling *row, long long hop) {
    long long samples = choose_clip(row);
    SPELL(row, "r2c:%lld:window:hop=%lld:signal=%lld:center:reflect:power:batch=%lld",
          row->shape.n[0], hop, samples, batch_for(samples));
}

static void whisper(const spelling *row) {
    spell_power(row, 160);
}

static void stft(const spelling *row) {
    spell_power(row, choose_hop(row));
}

static void inverse_stft(const spelling *row) {
    long long hop = choose_hop(row);
    long long samples = choose_clip(row);
    SPELL(row, "c2r:%lld:out-window:hop=%lld:frames=%lld:center:overlap-add:divide:batch=%lld",
          row->shape.n[0], hop, 1 + samples / hop, batch_for(samples));
}

static long long choose_integration(const spelling *row) {
    long long n = row->shape.n[0];
    long long frames = choose(row, 256, 64, 2048);
    return n * (frames < batch_for(n) ? frames : batch_for(n));
}

static void spectrometer(const spelling *row) {
    long long n = row->shape.n[0];
    long long samples = choose_integration(row);
    SPELL(row, "%lld:window:hop=%lld:signal=%lld:sum:batch=%lld", n, n, samples,
          batch_for(samples));
}

static void polarisations(const spelling *row) {
    long long n = row->shape.n[0];
    long long samples = choose_integration(row);
    SPELL(row,
          "%lld:window:hop=%lld:signal=%lld:sum:batch=%lldx2:in-stride=2:in-batch-stride=%lldx1", n,
          n, samples, batch_for(2 * samples), 2 * samples);
}

static void filter_bank(const spelling *row) {
    long long n = row->shape.n[0];
    long long samples = n * choose(row, 1024, 256, 4096);
    SPELL(row, "%lld:polyphase=8:window:hop=%lld:signal=%lld:out=int8:flag:batch=%lld", n, n,
          samples, batch_for(samples));
}

static void spell_causal(const spelling *row, long long n, long long batch, long long channels) {
    SPELL(row, "r2r:%lld:convolve:causal:per-channel:batch=%lldx%lld", n, batch, channels);
}

static void hyena(const spelling *row) {
    spell_causal(row, row->shape.n[0], 64, 768);
}

// The smallest batch gives the taps' transforms their largest share.
static void causal(const spelling *row) {
    long long n = row->shape.n[0];
    n = n <= LONGEST_ANY_LENGTH ? choose(row, n, n / 2 + 1, n) : n;
    long long batch = choose(row, LEAST_BATCH, LEAST_BATCH, 64);
    spell_causal(row, n, batch, batch_for(batch * n));
}

static void circular(const spelling *row) {
    long long batch = batch_for(row->shape.n[0]);
    SPELL(row, "%lld:convolve:batch=%lld", row->shape.n[0],
          choose(row, batch, batch * 3 / 4, batch));
}

// The shape's last number is the side of the taps.
static void image(const spelling *row) {
    long long n[4];
    for (int i = 0; i < 4; i++)
        n[i] = i < 2 ? choose(row, row->shape.n[i], 128, row->shape.n[i])
                     : choose(row, row->shape.n[2], 2, row->shape.n[2]);
    SPELL(row, "r2r:%lldx%lld:convolve:same:taps=%lldx%lld:batch=%lld", n[0], n[1], n[2], n[3],
          batch_for(n[0] * n[1]));
}

#define LOG_MEL "bands=80:log-floor=1e-10:"
#define FRAME_LENGTHS "256,320,400,512,800,960,1024,2048"
#define COMPLEX_POWER "int8:fftshift:power:"
#define BOTH_POWERS COMPLEX_POWER ",int8:r2c:power:"
#define BF16 "bf16:filter=bf16:"

// Each of the shapes comes after each of the prefixes. A time of 0 is for a job without a target.
static const struct {
    row_target target;
    void (*spell)(const spelling *row);
    const char *prefixes, *shapes;
} CLASSES[] = {
    {{"whisper", .time = 1.2}, whisper, "fp32:precision=half:,fp32:precision=half:" LOG_MEL, "400"},
    {{"whisper", .time = 1.7}, whisper, ",fp32:", "400"},
    {{"whisper", .time = 0}, whisper, "fp32:" LOG_MEL, "400"},
    {{"stft", .time = 1.7}, stft, ",fp32:", FRAME_LENGTHS},
    {{"istft", .time = 2.2}, inverse_stft, ",fp32:", FRAME_LENGTHS},
    {{"spectrometer", .time = 1.4}, spectrometer, BOTH_POWERS, "1024"},
    {{"spectrometer", .time = 2}, spectrometer, BOTH_POWERS, "512,2048,4096"},
    {{"spectrometer", .time = 3}, spectrometer, BOTH_POWERS, "8192,16384"},
    {{"spectrometer", .time = 0}, spectrometer, "int8:cross-spectrum:", "1024,4096"},
    {{"polarisations", .time = 1.4}, polarisations, COMPLEX_POWER, "1024"},
    {{"polarisations", .time = 2}, polarisations, COMPLEX_POWER, "512,2048,4096"},
    {{"polarisations", .time = 3}, polarisations, COMPLEX_POWER, "8192,16384"},
    {{"long-spectrometer", .time = 1.25, .is_over_plain = true},
     spectrometer,
     COMPLEX_POWER,
     "2^15,2^16,2^17,2^18,2^19,2^20,2^21,2^22,2^23,2^24"},
    {{"filter-bank", .time = 2.5}, filter_bank, "int8:", "1024,4096"},
    {{"filter-bank", .time = 0}, filter_bank, "int4:", "1024,4096"},
    {{"hyena", .time = 3.2}, hyena, "", "1024,2048,4096,8192"},
    {{"hyena", .time = 3.7}, hyena, BF16, "1024,2048,4096,8192"},
    {{"hyena", .time = 4.2}, hyena, "," BF16, "16384"},
    {{"hyena", .time = 0}, hyena, BF16 "in-gate:out-gate:", "1024,4096"},
    {{"causal", .time = 5.5}, causal, "," BF16, "16,32,64,128,256,512,1000,3000,5000,8192"},
    {{"long-causal", .time = 8}, causal, "," BF16, "2^15,2^16,2^17,2^18,2^19,2^20"},
    {{"circular", .time = 1.15}, circular, "", "16,32,64,128,256,512,1024,2048"},
    {{"circular", .time = 1.3}, circular, "", "4096"},
    {{"circular", .time = 1.45}, circular, "", "8192"},
    {{"circular", .time = 1.6}, circular, "", "16384"},
    {{"images", .time = 4.5},
     image,
     "",
     "128x128x3,128x128x15,128x128x63,256x256x15,256x256x63,512x512x3,512x512x15,512x512x63,"
     "1024x1024x15,1024x1024x63,720x1280x31,1080x1920x3,1080x1920x15,1080x1920x63"},
};

enum { ENTRIES = sizeof CLASSES / sizeof *CLASSES };

// The rows that an entry has in that list.
static int count_rows(const char *name, int entry) {
    char own[MAX_NAME];
    (void)snprintf(own, sizeof own, "targets:%s", CLASSES[entry].target.class);
    return strcmp(name, "targets") == 0 || strcmp(name, own) == 0
               ? count_words(CLASSES[entry].prefixes) * count_words(CLASSES[entry].shapes)
               : 0;
}

static int count_all_rows(const char *name) {
    int rows = 0;
    for (int entry = 0; entry < ENTRIES; entry++)
        rows += count_rows(name, entry);
    return rows;
}

static void add_target(row_list *list, const char *name, int index, test_random *random) {
    int entry = 0;
    while (entry + 1 < ENTRIES && index >= count_rows(name, entry))
        index -= count_rows(name, entry++);
    int prefixes = count_words(CLASSES[entry].prefixes);
    char text[2 * MAX_NAME];
    copy_word(text, CLASSES[entry].shapes, index / prefixes);
    bench_problem shaped = parse_problem(text);
    copy_word(text, CLASSES[entry].prefixes, index % prefixes);
    CLASSES[entry].spell(&(spelling){text + strlen(text), job_shape(&shaped.job), random});
    add_rows(list, text);
    list->rows[list->count - 1].target = CLASSES[entry].target;
}

bool is_target_list(const char *name) {
    return count_all_rows(name) > 0;
}

void add_targets(row_list *list, const char *name) {
    for (int index = 0; index < count_all_rows(name); index++)
        add_target(list, name, index, NULL);
}

void add_drawn_target(row_list *list, const char *name, test_random *random) {
    add_target(list, name, random_below(random, count_all_rows(name)), random);
}

bench_problem plain_problem(const test_job *job) {
    char text[MAX_NAME];
    (void)snprintf(text, sizeof text, "%s", shape_name(job_shape(job)));
    bench_problem plain = parse_problem(text);
    plain.job.origin = "the plain transform";
    problem_set_batch(&plain, job_batch(job) * job_frames_of(job).count);
    return plain;
}
