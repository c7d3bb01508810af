#include "bench/fft/lists.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "examples/support/fail.h"

#define STFT "r2c:400:window:hop=160:signal=480000:center:reflect:power:batch=256"

// The radar's rows of 8001 ranges are 8032 apart, so that both of its plans can move vectors.
static const char *const JOB_TEXTS[][2] = {
    {"spectrometer:1024", "int8:1024:window:hop=1024:signal=2^18:fftshift:power:sum"},
    {"spectrometer:20480", "int8:20480:window:hop=20480:signal=5242880:fftshift:power:sum"},
    {"stft:fp32", "fp32:" STFT},
    {"stft:fp16", STFT},
    {"convolution:1024", "1024:convolve"},
    {"convolution:4096", "4096:convolve"},
    {"convolution:16384", "16384:convolve"},
    {"radar", "9000:correlate:valid:taps=1000:batch=2048:out-stride=1:out-batch-stride=8032+"
              "128:batch=16x8001:in-place:in-stride=8032:in-batch-stride=1028096x1:"
              "out-stride=8032:out-batch-stride=1028096x1"},
};

// A list has each of its problems after each of its prefixes, and may take several entries.
static const struct {
    const char *name, *prefixes, *problems;
} LISTS[] = {
    {"standard", "",
     "16x16,32x32,64x64,128x128,256x256,512x512,1024x1024,2048x2048,4096x4096,8192x8192,512x256,"
     "256x512,256x1024,512x1024,128x4096,2x65536,65536x2"},
    {"ordinary", ",fp32:,r2c:,fp32:r2c:,c2r:,fp32:c2r:",
     "64,256,400,512,1024,1200,2048,3000,4096,8192,16000,16384,44100,48000,65536,2^18,1000000,2^20,"
     "2^22,2^24,1021,4099,65537,14x14,32x32,64x64,85x85,128x128,224x224,256x256,320x320,512x512,"
     "640x368,720x1280,721x1440,1024x1024,1080x1920,2048x2048,4096x4096,16x16x16,32x32x32,64x64x20,"
     "64x64x64,96x96x96,128x128x128,256x256x256"},
    {"kinds", "r2c:,c2r:",
     "64,128,256,512,1024,2048,4096,8192,16384,32768,65536,2^20,64x64,256x256,1024x1024"},
    {"kinds", ",bf16:",
     "256,1024,4096,16384,32768,65536,2^17,2^18,2^20,2^24,64x64,256x256,1024x1024,64x64x64"},
    {"kinds", "",
     "bf16:r2c:4096,bf16:c2r:4096,16x16x16,32x32x32,128x128x128,256x256x256,512x512x512,"
     "columns:256x8001"},
    {"lengths", "",
     "96,192,224,384,400,480,640,768,1000,1080,1200,1280,1536,1920,3000,3072,10000,20480,r2c:400,"
     "c2r:400,48000,1000000,224x224,1080x1920,4099,"
     // One smooth length, and then one prime, drawn from each of equal steps on a log scale.
     "35,56,70,105,200,308,390,540,896,1287,1750,3276,3575,5670,8448,14196,"
     "107,163,359,379,617,1223,1907,3187,3943,7649,"
     // The slower paths.
     "8209,10007,16381,1000003,bf16:4099,bf16:15000,r2c:24000"},
    {"options", "1024:,65536:,512x256:",
     "bf16,int8,out=fp32,window,pad,crop,fftshift,in-planar:out-planar,flag,power"},
    {"jobs", "", "spectrometer,stft,convolution,radar"},
    {"streamed",
     "budget=2^30:", "4096:batch=2^18,2^20:batch=1024,2^30,32768x32768,pageable:4096:batch=2^18"},
    {"small", "", "1024,4096:batch=64,65536,2^20"},
    {"accuracy", "",
     "r2c:256,r2c:4096,r2c:65536,r2c:2^20,r2c:256x256,c2r:256,c2r:4096,c2r:65536,c2r:2^20,64x64x64,"
     "bf16:256,bf16:4096,bf16:65536,bf16:2^20,bf16:256x256,bf16:r2c:4096,bf16:c2r:4096,400,1000,"
     "3000,20480,48000,1000000,224x224,r2c:400,c2r:400,107,4099,65537"},
};

int count_words(const char *words) {
    int count = 1;
    for (; *words; words++)
        count += *words == ',';
    return count;
}

void copy_word(char word[MAX_NAME], const char *words, int index) {
    for (; index > 0; index--)
        words += strcspn(words, ",") + 1;
    (void)snprintf(word, MAX_NAME, "%.*s", (int)strcspn(words, ","), words);
}

// With powers written out, so that a shape has one name.
static char *plain_copy(const char *text) {
    char *copy = allocate_or_fail(strlen(text) + 1, 4);
    for (char *end = copy; *text;) {
        long long count = 0;
        const char *rest = scan_count(text, &count);
        bool is_power = rest && text[1] == '^';
        int length = rest ? (int)(rest - text) : 1;
        end += is_power ? sprintf(end, "%lld", count) : sprintf(end, "%.*s", length, text);
        text += length;
    }
    return copy;
}

static void add_row(row_list *list, const char *name, const char *text) {
    bench_row row = {plain_copy(name), .text = plain_copy(text)};
    if (strlen(row.text) >= MAX_NAME - 1)
        fail("'%s' is longer than %d characters", text, MAX_NAME - 2);
    for (char *rest = row.text; rest; row.part_count++) {
        if (row.part_count == MAX_PARTS)
            fail("'%s' joins more than %d problems", text, MAX_PARTS);
        row.parts[row.part_count] = parse_problem(strsep(&rest, "+"));
    }
    list->rows = realloc(list->rows, (list->count + 1) * sizeof row);
    if (!list->rows)
        fail("out of host memory for the list of problems");
    list->rows[list->count++] = row;
}

void add_rows(row_list *list, const char *text) {
    size_t before = list->count;
    size_t length = strlen(text);
    for (size_t i = 0; i < sizeof JOB_TEXTS / sizeof *JOB_TEXTS; i++) {
        const char *name = JOB_TEXTS[i][0];
        if (strncmp(name, text, length) == 0 && (!name[length] || name[length] == ':'))
            add_row(list, name, JOB_TEXTS[i][1]);
    }
    if (list->count == before)
        add_row(list, text, text);
}

// 2^rows x 2^columns, or of rank 1 if `rows` is 0.
static void add_power_of_two(row_list *list, int rows, int columns) {
    char text[32];
    (void)snprintf(text, sizeof text, "2^%dx2^%d", rows, columns);
    add_rows(list, rows ? text : strchr(text, 'x') + 1);
}

static void add_powers_of_two(row_list *list, const char *name) {
    enum { LARGEST = 27 };
    bool all = strcmp(name, "all") == 0 || strcmp(name, "planning") == 0;
    bool squares = strcmp(name, "accuracy") == 0;
    bool standard = strcmp(name, "standard") == 0;
    for (int bits = standard ? 2 : 1; (all || squares || standard) && bits <= LARGEST; bits++)
        add_power_of_two(list, 0, bits);
    for (int bits = 2; bits <= LARGEST; bits++)
        for (int rows = 1; rows < bits; rows++)
            if (all || (squares && 2 * rows == bits))
                add_power_of_two(list, rows, bits - rows);
}

bool add_list(row_list *list, const char *name) {
    size_t first = list->count;
    add_powers_of_two(list, name);
    for (size_t i = 0; i < sizeof LISTS / sizeof *LISTS; i++) {
        int prefixes = strcmp(name, LISTS[i].name) == 0 ? count_words(LISTS[i].prefixes) : 0;
        for (int row = 0; row < prefixes * count_words(LISTS[i].problems); row++) {
            char text[2 * MAX_NAME];
            copy_word(text, LISTS[i].prefixes, row % prefixes);
            copy_word(text + strlen(text), LISTS[i].problems, row / prefixes);
            add_rows(list, text);
            list->rows[list->count - 1].fills_larger_side = strcmp(name, "ordinary") == 0;
        }
    }
    return list->count > first;
}

void free_rows(row_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->rows[i].name);
        free(list->rows[i].text);
    }
    free(list->rows);
}
