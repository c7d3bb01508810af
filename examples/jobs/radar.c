// radar: finds two targets 60 dB apart in a synthetic scene, with one CUDA graph for the chain.
#include "examples/jobs/radar.h"

#include <stdio.h>
#include <stdlib.h>

#include "examples/jobs/signals.h"
#include "examples/support/graph.h"
#include "examples/support/processor.h"
#include "runtime/half.h"

// Prints the strongest cell of the first channel outside one Doppler bin, and returns its bin.
static long long detect(const tcfftHalfComplex *map, radar_shape shape, long long ignored_bin) {
    radar_target found = {0};
    for (long long bin = 0; bin < shape.pulses; bin++) {
        for (long long range = 0; range < radar_ranges(shape) && bin != ignored_bin; range++) {
            tcfftHalfComplex cell = map[bin * radar_pitch(shape) + range];
            double amplitude = hypotf(tc_half_to_float(cell.x.bits), tc_half_to_float(cell.y.bits));
            if (amplitude > found.amplitude)
                found = (radar_target){range, bin, amplitude};
        }
    }
    double gain = (double)(shape.pulses * shape.taps) * radar_scale(shape);
    printf("target at range %lld, Doppler bin %lld: %.2f dB\n", found.range, found.doppler_bin,
           20 * log10(found.amplitude / gain));
    return found.doppler_bin;
}

int main(int argc, char **argv) {
    if (argc > 1)
        fail("%s takes no arguments", argv[0]);
    processor_open();
    radar_shape shape = {processor_is_gpu() ? 16 : 1, 128, .samples = 9000, .taps = 1000};
    size_t pulses = (size_t)(shape.channels * shape.pulses);
    size_t chirp_bytes = (size_t)shape.taps * sizeof(tcfftHalfComplex);
    size_t echo_bytes = pulses * (size_t)shape.samples * sizeof(tcfftHalfComplex);
    size_t map_bytes = pulses * (size_t)radar_pitch(shape) * sizeof(tcfftHalfComplex);
    tcfftHalfComplex *host = allocate_or_fail(echo_bytes + map_bytes, 1);
    void *chirp = processor_allocate(chirp_bytes);
    void *echoes = processor_allocate(echo_bytes);
    synthesise_chirp(host, shape.taps);
    processor_upload(chirp, host, chirp_bytes);

    radar_chain chain = {.echoes = echoes, .map = processor_allocate(map_bytes)};
    require_tcfft(plan_radar(&chain, shape, chirp));
    work_graph graph = graph_record(queue_radar, &chain);

    // A radar does this part again for each burst of pulses.
    synthesise_echoes(host, shape, 1);
    processor_upload(echoes, host, echo_bytes);
    graph_replay(&graph);
    processor_download(host, chain.map, map_bytes);
    detect(host, shape, detect(host, shape, -1));

    graph_destroy(&graph);
    require_tcfft(tcfftDestroy(chain.matched_filter));
    require_tcfft(tcfftDestroy(chain.doppler));
    processor_free(chain.map);
    processor_free(echoes);
    processor_free(chirp);
    free(host);
    return EXIT_SUCCESS;
}
