#include "stencil/handles.h"

#include "runtime/handles.h"

// A call holds `is_running` instead of the lock, so that others are refused and never wait.
typedef struct {
    tc_handle entry;
    stencil_plan plan;
    bool is_running;
} stencil_handle;

static tc_handle_table table = TC_HANDLE_TABLE(stencil_handle, "a plan");

static tc_status lock(tcstencilHandle id, tc_handle_access access, stencil_handle **handle) {
    *handle = (stencil_handle *)tc_handle_lock(&table, id, access);
    if (*handle)
        return TC_OK;
    return TC_FAIL(TC_INVALID_PLAN,
                   "plan is %d, which was destroyed or never made; pass a live handle from "
                   "tcstencilPlan",
                   id);
}

static tc_status lock_idle(tcstencilHandle id, stencil_handle **handle) {
    TC_TRY(lock(id, TC_HANDLE_WRITE, handle));
    if (!(*handle)->is_running)
        return TC_OK;
    tc_handle_unlock(&(*handle)->entry);
    return TC_FAIL(TC_INVALID_PLAN, "plan %d is running a call; wait for that to return", id);
}

tc_status stencil_handle_create(const stencil_problem *problem, tcstencilHandle *id) {
    tc_handle *entry = NULL;
    TC_TRY(tc_handle_reserve(&table, &entry));
    tc_status status = stencil_plan_make(problem, &((stencil_handle *)entry)->plan);
    if (status == TC_OK)
        *id = tc_handle_publish(entry);
    else
        tc_handle_recycle(&table, entry);
    return status;
}

tc_status stencil_handle_destroy(tcstencilHandle id) {
    stencil_handle *handle = NULL;
    TC_TRY(lock_idle(id, &handle));
    tc_handle_revoke(&handle->entry);
    stencil_plan_release(&handle->plan);
    tc_handle_recycle(&table, &handle->entry);
    return TC_OK;
}

tc_status stencil_handle_layout(tcstencilHandle id, stencil_layout *layout) {
    stencil_handle *handle = NULL;
    TC_TRY(lock(id, TC_HANDLE_READ, &handle));
    *layout = handle->plan.layout;
    tc_handle_unlock(&handle->entry);
    return TC_OK;
}

tc_status stencil_handle_take(tcstencilHandle id, stencil_plan **plan) {
    stencil_handle *handle = NULL;
    TC_TRY(lock_idle(id, &handle));
    handle->is_running = true;
    *plan = &handle->plan;
    tc_handle_unlock(&handle->entry);
    return TC_OK;
}

void stencil_handle_give_back(tcstencilHandle id) {
    // A running plan cannot have been destroyed.
    stencil_handle *handle = (stencil_handle *)tc_handle_lock(&table, id, TC_HANDLE_WRITE);
    handle->is_running = false;
    tc_handle_unlock(&handle->entry);
}
