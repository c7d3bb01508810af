// The table of handles, which needs no device.
#include "runtime/handles.h"

#include <limits.h>

#include "tests/runtime/emulator/emu.h"

typedef struct {
    tc_handle entry;
    int value;
} object;

static tc_handle_table table = TC_HANDLE_TABLE(object, "an object");

static int create(int value) {
    tc_handle *entry = NULL;
    SUCCEEDS(tc_handle_reserve(&table, &entry));
    REQUIRE(((object *)entry)->value == 0, "a reserved object is not zeros");
    ((object *)entry)->value = value;
    return tc_handle_publish(entry);
}

// 0 if there is no such object.
static int value_of(int id) {
    tc_handle *entry = tc_handle_lock(&table, id, TC_HANDLE_READ);
    if (!entry)
        return 0;
    const int value = ((object *)entry)->value;
    tc_handle_unlock(entry);
    return value;
}

static void destroy(int id) {
    tc_handle *entry = tc_handle_lock(&table, id, TC_HANDLE_WRITE);
    REQUIRE(entry, "%d is not live", id);
    tc_handle_revoke(entry);
    tc_handle_recycle(&table, entry);
}

TEST(no_id_returns_when_an_entry_runs_out_of_generations) {
    enum { TURNS = 2 * (INT_MAX / TC_MOST_HANDLES) + 1 };
    static int ids[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        ids[turn] = create(1);
        destroy(ids[turn]);
    }
    const int live = create(2);
    for (int turn = 0; turn < TURNS; turn++)
        REQUIRE(ids[turn] > 0 && value_of(ids[turn]) == 0, "id %d is wrong", ids[turn]);
    ck_assert_int_eq(value_of(live), 2);
}

TEST(a_full_table_refuses_until_an_object_is_destroyed) {
    static int ids[TC_MOST_HANDLES];
    for (int i = 0; i < COUNT(ids); i++)
        ids[i] = create(i + 1);
    tc_handle *entry = NULL;
    FAILS(tc_handle_reserve(&table, &entry), TC_ALLOC_FAILED, "262144 plan handles are taken");
    for (int i = 0; i < COUNT(ids); i++)
        REQUIRE(value_of(ids[i]) == i + 1, "object %d is lost", i);
    destroy(ids[100]);
    ck_assert_int_eq(value_of(create(-1)), -1);
    ck_assert_int_eq(value_of(ids[100]), 0);
}

void add_handle_table_tests(TCase *tests) {
    add_file_tests(tests);
}
