// The pipeline alone, on the emulator, whose device memory the host can work on.
#include "runtime/pipeline/pipeline.h"

#include "runtime/emulator/control.h"
#include "tests/runtime/suite.h"
#include "tests/support/single_case.h"

enum { CHUNKS = 9, ROWS = 3, WIDTH = 200, PITCH = 256, CHUNK_BYTES = ROWS * WIDTH };

// Adds one to WIDTH bytes of each row.
typedef struct {
    unsigned char host[CHUNKS][ROWS][PITCH];
    unsigned char slots[TC_PIPELINE_DEPTH][CHUNK_BYTES];
    size_t started, finished, most_in_flight, stop_after, fail_at;
} counting;

static void describe(void *context, tc_chunk *chunk) {
    counting *work = context;
    tc_transfer rows = {work->host[chunk->index], work->slots[chunk->slot], .width = WIDTH};
    tc_transfer_repeat(&rows, ROWS, PITCH);
    tc_chunk_add(chunk, TC_UPLOAD, rows);
    tc_chunk_add(chunk, TC_DOWNLOAD, rows);
    if (++work->started - work->finished > work->most_in_flight)
        work->most_in_flight++;
}

static tc_status add_one(void *context, const tc_chunk *chunk, void *stream) {
    (void)stream;
    counting *work = context;
    for (int i = 0; i < CHUNK_BYTES; i++)
        work->slots[chunk->slot][i]++;
    return chunk->index == work->fail_at ? TC_FAIL(TC_EXEC_FAILED, "as planned") : TC_OK;
}

static bool proceed(void *context, size_t finished) {
    counting *work = context;
    ck_assert_uint_eq(finished, ++work->finished);
    return finished != work->stop_after;
}

// Every depth, pageable and pinned; to the end, stopped, and failing.
LOOP_TEST(finishes_what_it_starts, 0, 18) {
    int depth = 1 + _i % 3;
    int ending = _i / 6;
    tc_emu_control()->pins_host_memory = _i / 3 % 2;
    counting work = {.stop_after = ending == 1 ? 2 : 0, .fail_at = ending == 2 ? 4 : CHUNKS};
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        memset(work.host[chunk], 10 * chunk, sizeof *work.host);
    tc_device device;
    SUCCEEDS(tc_device_open(&device));
    tc_staging staging = {0};
    tc_job job = {CHUNKS, depth, &work, describe, add_one, proceed};
    size_t finished = 0;
    ck_assert_int_eq(tc_pipeline_run(&device, &staging, &job, &finished),
                     ending == 2 ? TC_EXEC_FAILED : TC_OK);
    ck_assert_uint_eq(finished, ending == 0 ? CHUNKS : ending == 1 ? 1 + depth : 5 - depth);
    ck_assert_uint_eq(work.most_in_flight, depth);
    ck_assert_int_eq(staging.bytes[0] == 0, tc_emu_control()->pins_host_memory);
    for (size_t chunk = 0; chunk < (ending == 2 ? finished : CHUNKS); chunk++)
        for (int i = 0; i < ROWS * PITCH; i++)
            REQUIRE(work.host[chunk][i / PITCH][i % PITCH] ==
                        10 * chunk + (chunk < finished && i % PITCH < WIDTH),
                    "byte %d of chunk %zu is wrong", i, chunk);
    tc_staging_release(&device, &staging);
}

// Large enough for threads, whose shares end inside rows.
TEST(stages_rows_of_several_axes) {
    enum { WORDS = 333, INNER = 71, OUTER = 59, INNER_STEP = OUTER * 400, OUTER_STEP = 400 };
    uint32_t *host = calloc((size_t)INNER * INNER_STEP, sizeof *host);
    uint32_t *packed = malloc(sizeof *packed * WORDS * INNER * OUTER);
    ck_assert(host && packed);
    tc_transfer transfer = {.host = host, .width = sizeof *host};
    tc_transfer_repeat(&transfer, WORDS, sizeof *host);
    tc_transfer_repeat(&transfer, INNER, INNER_STEP * sizeof *host);
    tc_transfer_repeat(&transfer, OUTER, OUTER_STEP * sizeof *host);
    ck_assert_int_eq(transfer.rank, 2);
    for (uint32_t i = 0; i < WORDS * INNER * OUTER; i++)
        packed[i] = i + 1;
    tc_transfer_stage(&transfer, TC_DOWNLOAD, packed);
    for (uint32_t i = 0; i < INNER * INNER_STEP; i++) {
        uint32_t word = i % OUTER_STEP;
        uint32_t row = i % INNER_STEP / OUTER_STEP * INNER + i / INNER_STEP;
        REQUIRE(host[i] == (word < WORDS ? row * WORDS + word + 1 : 0), "word %u is wrong", i);
    }
    memset(packed, 0, sizeof *packed * WORDS * INNER * OUTER);
    tc_transfer_stage(&transfer, TC_UPLOAD, packed);
    for (uint32_t i = 0; i < WORDS * INNER * OUTER; i++)
        REQUIRE(packed[i] == i + 1, "packed word %u is wrong", i);
    free(host);
    free(packed);
}

int main(void) {
    TCase *tests = tcase_create("pipeline");
    tcase_set_timeout(tests, 60);
    add_file_tests(tests);
    return run_single_case("pipeline", tests);
}
