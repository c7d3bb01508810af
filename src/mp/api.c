// The public calls.
#include <math.h>

#include "mp/plan/route.h"
#include "mp/ranks/transports.h"
#include "mp/run/call.h"
#include "runtime/arguments.h"
#include "runtime/handles.h"

typedef struct {
    tc_handle entry;
    mp_team team;
    mp_share share;
    mp_transport *transport;
    double forward_scale, inverse_scale;
    void *stream;
} mp_plan;

static tc_handle_table table = TC_HANDLE_TABLE(mp_plan, "a plan");

static tc_status lock(tcfftMpHandle id, mp_plan **plan) {
    *plan = (mp_plan *)tc_handle_lock(&table, id, TC_HANDLE_WRITE);
    if (*plan)
        return TC_OK;
    return TC_FAIL(TC_INVALID_PLAN,
                   "plan is %d, which was destroyed or never made; pass a live handle from "
                   "tcfftMpPlan",
                   id);
}

// Returns `call`, which sees the handle's plan as `locked`.
#define RETURN_LOCKED(id, call)               \
    do {                                      \
        mp_plan *locked = NULL;               \
        tc_status status = lock(id, &locked); \
        if (status == TC_OK) {                \
            status = (call);                  \
            tc_handle_unlock(&locked->entry); \
        }                                     \
        return (tcfftResult)status;           \
    } while (0)

// ---- Planning

// Calls must end before the transport goes, but a failed one may never.
static void release(mp_plan *plan) {
    if (plan->transport && plan->transport->has_succeeded)
        (void)tc_trail_finish(&plan->share.device, &plan->share.trail);
    if (plan->transport)
        plan->transport->close(plan->transport);
    mp_share_release(&plan->share);
    tc_handle_recycle(&table, &plan->entry);
}

static tc_status make_plan(const mp_team *team, const mp_problem *problem, tcfftMpHandle *id) {
    tc_handle *entry = NULL;
    tc_status status = tc_handle_reserve(&table, &entry);
    mp_plan *plan = status == TC_OK ? (mp_plan *)entry : NULL;
    status = mp_agree(team, plan ? mp_share_load(&plan->share, problem, team->process) : status);
    if (!plan)
        return status;
    plan->team = *team;
    plan->forward_scale = plan->inverse_scale = 1;
    if (status == TC_OK)
        status = mp_transport_open(team, &plan->share, &plan->transport);
    if (status == TC_OK)
        *id = tc_handle_publish(entry);
    else
        release(plan);
    return status;
}

tcfftResult tcfftMpPlan(tcfftMpHandle *plan, const tcfftProblem *problem, MPI_Comm comm,
                        const tcfftMpOptions *options) {
    mp_team team;
    mp_problem checked = {0};
    tc_status status = mp_team_join(comm, &team);
    if (status != TC_OK)
        return (tcfftResult)status;
    status = TC_CHECK_NOT_NULL(plan, "plan", "the address of a tcfftMpHandle");
    if (status == TC_OK)
        status = mp_problem_check(problem, options, team.processes, &checked);
    status = mp_agree_on_problem(&team, status, &checked);
    if (status == TC_OK && plan)
        status = make_plan(&team, &checked, plan);
    if (status != TC_OK)
        mp_team_leave(&team);
    return (tcfftResult)status;
}

tcfftResult tcfftMpPlanFint(tcfftMpHandle *plan, const tcfftProblem *problem, MPI_Fint comm,
                            const tcfftMpOptions *options) {
    const tc_status status = mp_check_mpi_runs();
    return status == TC_OK ? tcfftMpPlan(plan, problem, MPI_Comm_f2c(comm), options)
                           : (tcfftResult)status;
}

tcfftResult tcfftMpDestroy(tcfftMpHandle plan) {
    mp_plan *locked = NULL;
    const tc_status status = lock(plan, &locked);
    if (status == TC_OK) {
        tc_handle_revoke(&locked->entry);
        mp_team_leave(&locked->team);
        release(locked);
    }
    return (tcfftResult)status;
}

// ---- Asking

static void write_box(const mp_problem *problem, bool is_spectrum, int process, tcfftMpBox *to) {
    const mp_box box = mp_caller_box(problem, is_spectrum, process);
    for (int axis = 0; axis < MP_AXES && to; axis++) {
        to->start[axis] = box.start[axis];
        to->length[axis] = box.length[axis];
    }
}

static tc_status get_boxes(const mp_plan *plan, int rank, tcfftMpBox *signal,
                           tcfftMpBox *spectrum) {
    if (rank < 0 || rank >= plan->team.processes)
        return TC_FAIL(TC_INVALID_VALUE, "rank is %d, but the plan has %d ranks", rank,
                       plan->team.processes);
    write_box(&plan->share.problem, false, rank, signal);
    write_box(&plan->share.problem, true, rank, spectrum);
    return TC_OK;
}

tcfftResult tcfftMpGetBoxes(tcfftMpHandle plan, int rank, tcfftMpBox *signal,
                            tcfftMpBox *spectrum) {
    RETURN_LOCKED(plan, get_boxes(locked, rank, signal, spectrum));
}

static tc_status get_info(const mp_plan *plan, tcfftMpInfo *info) {
    const mp_share *share = &plan->share;
    const int direction = mp_direction(&share->problem, TCFFT_FORWARD);
    const mp_program *program =
        &share->programs[mp_program_index(&share->problem, direction, false)];
    TC_TRY(TC_CHECK_NOT_NULL(info, "info", "the address of a tcfftMpInfo"));
    TC_TRY(tc_check_struct_size(info, sizeof *info, sizeof *info, "info", "tcfftMpInfo"));
    *info = (tcfftMpInfo){.size = info->size,
                          .transport = plan->transport->kind,
                          .grid = {share->problem.grid[0], share->problem.grid[1]},
                          .workBytes = share->work_bytes,
                          .pinnedBytes = plan->transport->pinned_bytes,
                          .sentBytes = program->sent_bytes,
                          .packedBytes = program->packed_bytes};
    return TC_OK;
}

tcfftResult tcfftMpGetInfo(tcfftMpHandle plan, tcfftMpInfo *info) {
    RETURN_LOCKED(plan, get_info(locked, info));
}

const char *tcfftMpGetLastErrorMessage(void) {
    return tc_last_message();
}

// ---- Running

static tc_status set_scale(mp_plan *plan, double forward, double inverse) {
    TC_TRY(tc_check_scale(forward, "forward"));
    TC_TRY(tc_check_scale(inverse, "inverse"));
    plan->forward_scale = forward;
    plan->inverse_scale = inverse;
    return TC_OK;
}

tcfftResult tcfftMpSetScale(tcfftMpHandle plan, double forward, double inverse) {
    RETURN_LOCKED(plan, set_scale(locked, forward, inverse));
}

static tc_status set_stream(mp_plan *plan, tcfftStream stream) {
    plan->stream = stream;
    return TC_OK;
}

tcfftResult tcfftMpSetStream(tcfftMpHandle plan, tcfftStream stream) {
    RETURN_LOCKED(plan, set_stream(locked, stream));
}

// The hosts agree before and after, which waits for no GPU.
static tc_status execute(mp_plan *plan, const void *in, void *out, int asked) {
    const int direction = mp_direction(&plan->share.problem, asked);
    const double scale = direction == TCFFT_FORWARD ? plan->forward_scale : plan->inverse_scale;
    mp_call call = {in, out, direction, scale, .stream = plan->stream};
    bool shows_placement = false;
    TC_TRY(mp_check_mpi_runs());
    tc_status status = mp_call_check(&plan->share, &call, &shows_placement);
    // Real rows are padded in place, which a process with an empty box learns from process 0.
    const bool is_real = plan->share.problem.type != TCFFT_C2C;
    mp_setting settings[] = {{"direction", direction},
                             {"the scale", scale},
                             {"in == out", shows_placement ? (double)call.in_place : NAN}};
    TC_TRY(mp_agree_on(&plan->team, status, settings, 2 + is_real));
    call.in_place = settings[2].value == 1;
    status = mp_agree(&plan->team, mp_call_run(&plan->share, plan->transport, &call));
    plan->transport->has_succeeded = status == TC_OK;
    return status;
}

tcfftResult tcfftMpExec(tcfftMpHandle plan, const void *in, void *out, int direction) {
    RETURN_LOCKED(plan, execute(locked, in, out, direction));
}
