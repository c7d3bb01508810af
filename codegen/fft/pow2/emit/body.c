#include "codegen/fft/pow2/emit/body.h"

#include "codegen/fft/pow2/emit/range.h"
#include "codegen/fft/pow2/emit/real.h"
#include "codegen/fft/pow2/tuning.h"

static int buffer_bytes(const pass_spec *spec) {
    return (int)sizeof(uint32_t) << spec_block_bits(spec);
}

// Shared memory holds the buffers, then the tables, then a relay's mailbox or a cluster's inbox.
int body_table_offset(const kernel_spec *kernel) {
    int most = 0;
    for (int i = 0; i < kernel->pass_count; i++) {
        int bytes = buffer_bytes(&kernel->passes[i]) * (kernel->passes[i].cluster_bits ? 2 : 1);
        most = larger(bytes, most);
    }
    return most;
}

static int mailbox_offset(const kernel_spec *kernel, const pass_code *passes) {
    int most = 0;
    for (int i = 0; i < kernel->pass_count; i++) {
        int bytes = range_table_bytes(&passes[i].schedule);
        most = larger(bytes, most);
    }
    return body_table_offset(kernel) + (most + 7) / 8 * 8;
}

int body_shared_bytes(const kernel_spec *kernel, const pass_code *passes) {
    return mailbox_offset(kernel, passes) +
           (kernel->pass_count == 2 || kernel->passes->cluster_bits ? 16 : 0);
}

const char *body_argument_type(const kernel_spec *kernel) {
    return kernel->passes->mapped    ? "pow2_mapped"
           : kernel->pass_count == 2 ? "pow2_relay"
                                     : "pow2_arguments";
}

static text located(const pass_code *pass, const char *index) {
    return text_of("pow2_locate(pass, %s, %d)", index, pass->schedule.spec.shape.bits[POW2_BATCH]);
}

// Starts to fetch the tile `index`, if there is one.
static void emit_fetch_ahead(writer *out, const pass_code *pass, const char *index) {
    write_open(out, "if (%s < pass->tile_count)", index);
    write_line(out, "pow2_tile other = %s;", located(pass, index).chars);
    emit_load_call(out, pass, "&other");
    write_close(out);
}

static void emit_current_tile(writer *out, const char *value) {
    write_line(out, "pow2_tile current = %s;", value);
    write_line(out, "const pow2_tile *tile = &current;");
}

static void emit_matrices(writer *out, const pass_code *pass) {
    emit_matrix_declarations(out, pass);
    emit_kept_matrices(out, pass);
}

static void emit_wait_for_load(writer *out) {
    write_line(out, "tc_cp_async_wait(); // for the load");
    write_line(out, "tc_block_sync();");
}

static void emit_await_tile(writer *out, const pass_code *pass) {
    emit_matrices_for(out, pass, 0);
    emit_wait_for_load(out);
}

static void emit_start_unless_ready(writer *out, const pass_code *pass) {
    write_open(out, "if (!pass->ready)");
    emit_start(out, pass);
    write_close(out);
}

static void emit_steps_and_finish(writer *out, const pass_code *pass) {
    emit_steps(out, pass, 0, pass->schedule.step_count, "0");
    emit_finish(out, pass, "0");
}

// A packed tile of several rounds can take half as long again with an early prefetch of another. So
// a medium one asks for itself instead, and a large one waits until it has been read.
static void emit_prefetch(writer *out, const pass_code *pass, bool has_started) {
    text packed = packed_condition(&pass->schedule, FFT_INPUT);
    int bits = spec_block_bits(&pass->schedule.spec);
    if (bits >= LARGE_TILE_BITS) {
        write_line(out, "if (%s(%s))", has_started ? "" : "!", packed.chars);
        write_line(out, "    pow2_prefetch_tile(pass, tile, true);");
    } else if (!has_started) {
        write_line(out, "pow2_prefetch_tile(pass, tile, !(%s));",
                   bits == MEDIUM_TILE_BITS ? packed.chars : "0");
    }
}

// C2R pre-processing has no registers to spare for matrices, so those come after it. It reads a
// packed tile by itself, and waits by itself for one whose amax it finds.
static void emit_load_with_preprocessing(writer *out, const pass_code *pass) {
    text packed = packed_condition(&pass->schedule, FFT_INPUT);
    write_line(out,
               "// Load the tile, unless pre-processing will read packed half spectra itself.");
    write_line(out, "if (!(%s))", packed.chars);
    write_line(out, "    load(pass, tile, 0);");
    emit_prefetch(out, pass, false);
    emit_matrix_declarations(out, pass);
    write_open(out, "if (pass->ready)");
    emit_kept_matrices(out, pass);
    emit_await_tile(out, pass);
    write_else(out);
    write_open(out, "if (pass->real_step != FFT_PREPROCESS || !(pass->bf16 || (%s)))",
               packed.chars);
    emit_wait_for_load(out);
    write_close(out);
    emit_start(out, pass);
    emit_prefetch(out, pass, true);
    emit_kept_matrices(out, pass);
    emit_matrices_for(out, pass, 0);
    write_close(out);
}

// A block a tile. Other blocks on the multiprocessor keep memory busy meanwhile.
static void emit_single(writer *out, const pass_code *pass) {
    emit_current_tile(out, located(pass, "tc_block()").chars);
    if (spec_has_real_step(&pass->schedule.spec)) {
        emit_load_with_preprocessing(out, pass);
    } else {
        write_line(out, "// Load the tile, and the DFT matrices meanwhile.");
        emit_load_call(out, pass, "tile");
        emit_matrices(out, pass);
        emit_await_tile(out, pass);
        emit_start_unless_ready(out, pass);
    }
    emit_steps_and_finish(out, pass);
}

static void open_tile_loop(writer *out, const pass_code *pass) {
    int cluster = 1 << pass->schedule.spec.cluster_bits;
    write_line(out, "uint32_t index = tc_block() / %d;", cluster);
    write_line(out, "uint32_t stride = tc_block_count() / %d;", cluster);
    write_line(out, "// Start to load the first tile.");
    emit_fetch_ahead(out, pass, "index");
    emit_matrices(out, pass);
    write_line(out, "TC_ROLLED");
    write_open(out, "for (; index < pass->tile_count; index += stride)");
    emit_current_tile(out, located(pass, "index").chars);
    emit_await_tile(out, pass);
}

static const char *amax_condition(const pass_code *pass) {
    return pass->schedule.spec.mapped ? "options->finds_amax" : "pass->bf16";
}

// The barrier that tells when every block's second buffer is free. The amax has one of its own,
// which tells that too.
static void emit_unless_amax(writer *out, const pass_code *pass, const char *call) {
    write_line(out, "if (!%s)", amax_condition(pass));
    write_line(out, "    %s;", call);
}

// A cluster stays, and loops over tiles. They land in one buffer, and cross the cluster into a
// second; the next tile is fetched while that one is finished. The inbox says when it is full, and
// a barrier when all are free again. Neither needs a fence, which would wait for the global stores.
static void emit_cluster(writer *out, const pass_code *pass) {
    int exchange = pass->schedule.exchange_step;
    text second = text_of("%d", buffer_bytes(&pass->schedule.spec));
    write_line(out, "if (tc_thread() == 0)");
    write_line(out, "    tc_inbox_open(INBOX);");
    write_line(out, "uint32_t rounds = 0;");
    write_line(out, "// This barrier says that a block's second buffer is free. Where an amax is "
                    "found, its barrier says so.");
    emit_unless_amax(out, pass, "tc_cluster_arrive_local()");
    open_tile_loop(out, pass);
    emit_start_unless_ready(out, pass);
    emit_steps(out, pass, 0, exchange, "0");
    if (exchange > 0)
        emit_exchange_before(out, pass, exchange);
    write_line(
        out,
        "// The blocks exchange points through their second buffers, once all of those are free.");
    emit_unless_amax(out, pass, "tc_cluster_wait()");
    emit_step_call(out, pass, exchange, "0", second.chars);
    emit_matrices_for(out, pass, exchange + 1);
    write_line(out, "if (tc_thread() == 0)");
    write_line(out, "    tc_inbox_expect(INBOX, %s);", second.chars);
    write_line(out, "tc_block_sync();");
    write_line(out, "// The first buffer is free: start to load the next tile.");
    emit_fetch_ahead(out, pass, "index + stride");
    write_line(out, "tc_inbox_wait(INBOX, rounds++); // the second buffer is full");
    emit_steps(out, pass, exchange + 1, pass->schedule.step_count, second.chars);
    emit_finish(out, pass, second.chars);
    write_line(out, "// The second buffer is free again.");
    emit_unless_amax(out, pass, "tc_cluster_arrive_local()");
    write_close(out);
    write_line(out, "// No block may end while another reads its buffer.");
    write_line(out, "if (%s)", amax_condition(pass));
    write_line(out, "    tc_cluster_arrive_local();");
    write_line(out, "tc_cluster_wait();");
}

static void emit_relay_pass(writer *out, const pass_code *pass, int number) {
    const pass_spec *spec = &pass->schedule.spec;
    write_line(out, "const pow2_arguments *pass = &relay->passes[%d];", number);
    emit_current_tile(out, text_of("pow2_%s_locate(relay, &ticket, %d, %d)",
                                   spec->mapped ? "mapped" : "relay", number,
                                   spec->shape.bits[POW2_BATCH])
                               .chars);
    emit_matrices(out, pass);
    if (number == 1) {
        write_line(out,
                   "// Hand-over: wait until the first pass has stored all of this transform.");
        write_line(out, "fft_relay_await_written(&relay->turns, &ticket);");
        write_line(out, "tc_block_sync();");
    }
    emit_load_call(out, pass, "tile");
    if (spec->mapped && number == 1)
        write_line(out, "pow2_fetch_factors(options, &ticket, %d, %d);",
                   pass->schedule.table_offset, 1 << spec->first_tiles_bits);
    if (number == 0) {
        write_line(out, "// Wait until the second pass has loaded the slot's earlier transforms.");
        write_line(out, "fft_relay_await_free(&relay->turns, &ticket);");
    }
    emit_await_tile(out, pass);
    if (number == 1) {
        write_line(out, "// Count this tile as loaded, so that the first pass can reuse the slot.");
        write_line(out, "fft_relay_signal_fetched(&relay->turns, &ticket);");
    }
    emit_start_unless_ready(out, pass);
    if (spec->mapped && number == 0)
        write_line(out, "pow2_hand_on_factors(options, &ticket, %d, %d);",
                   range_factors_offset(&pass->schedule), 1 << spec->first_tiles_bits);
    emit_steps_and_finish(out, pass);
    if (number == 0) {
        write_line(out, "// Hand-over: count this tile as stored, for the second pass.");
        write_line(out, "tc_block_sync();");
        write_line(out, "fft_relay_signal_written(&relay->turns, &ticket);");
    }
}

static void emit_relay(writer *out, const kernel_spec *kernel, const pass_code *passes) {
    write_line(out, "fft_ticket ticket = fft_relay_draw(&relay->turns, %d);",
               mailbox_offset(kernel, passes));
    write_open(out, "if (!ticket.exists)");
    write_line(out, "return;");
    write_close(out);
    write_open(out, "if (!ticket.second)");
    emit_relay_pass(out, &passes[0], 0);
    write_else(out);
    emit_relay_pass(out, &passes[1], 1);
    write_close(out);
}

static void emit_body_comment(writer *out, const kernel_spec *kernel) {
    if (kernel->pass_count == 2)
        write_line(out, "// A relay: two passes that meet in L2. A block's ticket gives it one "
                        "tile of one of them.");
    else if (kernel->passes[0].cluster_bits)
        write_line(
            out,
            "// A cluster of %d blocks takes one tile after another. Each block has two buffers.",
            1 << kernel->passes[0].cluster_bits);
    else
        write_line(out, "// A block takes one tile.");
}

void emit_inbox(writer *out, const kernel_spec *kernel, const pass_code *passes) {
    if (!kernel->passes->cluster_bits)
        return;
    write_line(out, "enum { INBOX = %d }; // in shared memory", mailbox_offset(kernel, passes));
    write_blank(out);
}

void emit_body(writer *out, const kernel_spec *kernel, const pass_code *passes) {
    emit_body_comment(out, kernel);
    bool relays = kernel->pass_count == 2;
    write_open(out, "TC_DEVICE void body(const %s *%s)", body_argument_type(kernel),
               kernel->passes->mapped ? "mapped"
               : relays               ? "relay"
                                      : "pass");
    if (kernel->passes->mapped) {
        write_line(out, "const pow2_options *options = &mapped->options;");
        write_line(out, "const %s;",
                   relays ? "pow2_relay *relay = &mapped->relay"
                          : "pow2_arguments *pass = mapped->relay.passes");
    }
    if (relays)
        emit_relay(out, kernel, passes);
    else if (kernel->passes[0].cluster_bits)
        emit_cluster(out, passes);
    else
        emit_single(out, passes);
    write_close(out);
    write_blank(out);
}
