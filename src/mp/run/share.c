#include "mp/run/share.h"

#include "mp/plan/schedule.h"
#include "runtime/code.h"
#include "runtime/setup.h"
#include "runtime/sizes.h"
#include "runtime/streams.h"

#define KERNEL(name)                                                           \
    TC_DECLARE_KERNEL(name);                                                   \
    static const tc_kernel name = {#name, TC_KERNEL_CODE(name), MP_THREADS, 1, \
                                   0,     sizeof(mp_packing)}
KERNEL(mp_pack);
KERNEL(mp_unpack);

static tc_status upload_pieces(mp_share *share, int index) {
    const mp_program *program = &share->programs[index];
    const size_t bytes = program->pieces.count * sizeof(mp_piece);
    if (bytes == 0)
        return TC_OK;
    void *stream = NULL;
    TC_TRY(tc_device_load(&share->device, &mp_pack, &share->pack));
    TC_TRY(tc_device_load(&share->device, &mp_unpack, &share->unpack));
    TC_TRY(tc_device_allocate(&share->device, bytes, &share->pieces[index]));
    TC_TRY(tc_setup_begin(&share->device, &stream));
    return tc_setup_end(&share->device, stream,
                        tc_setup_upload(&share->device, stream, share->pieces[index],
                                        program->pieces.items, bytes));
}

static tc_status open_lanes(mp_share *share, const mp_program *program) {
    for (size_t i = 0; i < program->steps.count; i++) {
        const mp_step *step = &program->steps.items[i];
        if (step->kind != MP_START || share->lanes[step->exchange.lane].stream)
            continue;
        TC_TRY(tc_stream_create_urgent(&share->device, &share->lanes[step->exchange.lane].stream));
        TC_TRY(tc_event_create(&share->device, &share->lanes[step->exchange.lane].event));
    }
    return TC_OK;
}

static tc_status load_program(mp_share *share, int direction, bool in_place) {
    const mp_problem *problem = &share->problem;
    const int index = mp_program_index(problem, direction, in_place);
    mp_program *program = &share->programs[index];
    if (mp_direction(problem, direction) != direction)
        return TC_OK;
    if (in_place &&
        (problem->why_not_in_place || index == mp_program_index(problem, direction, false)))
        return TC_OK;
    TC_TRY(mp_schedule(problem, share->process, direction, in_place, &share->locals, program));
    share->work_bytes = tc_max(share->work_bytes, program->work_bytes);
    TC_TRY(open_lanes(share, program));
    return upload_pieces(share, index);
}

tc_status mp_share_load(mp_share *share, const mp_problem *problem, int process) {
    *share = (mp_share){.problem = *problem, .process = process, .trail = {.in_turn = true}};
    TC_TRY(tc_device_open(&share->device));
    for (int in_place = 0; in_place < 2; in_place++) {
        TC_TRY(load_program(share, TCFFT_FORWARD, in_place));
        TC_TRY(load_program(share, TCFFT_INVERSE, in_place));
    }
    mp_prune_locals(&share->locals);
    return tc_device_allocate(&share->device, share->work_bytes, &share->workspace);
}

// Streams and events go with their context.
void mp_share_release(mp_share *share) {
    const tc_device *device = &share->device;
    tc_device_free(device, share->workspace);
    mp_release_locals(&share->locals);
    for (int i = 0; i < MP_PROGRAMS; i++) {
        tc_device_free(device, share->pieces[i]);
        mp_program_release(&share->programs[i]);
    }
    for (int i = 0; i < MP_LANES && share->lanes[i].stream; i++)
        if (tc_device_check_alive(device) == TC_OK) {
            tc_event_destroy(device, share->lanes[i].event);
            tc_stream_destroy(device, share->lanes[i].stream);
        }
    tc_trail_clear(device, &share->trail);
}
