// spectrometer [[--format F] IQ_FILE]: the strongest channel of each integration of 256 frames. It
// reads the files that the demo does.
#include "examples/jobs/spectrometer.h"

#include <stdbool.h>
#include <string.h>

#include "examples/demo/source.h"
#include "examples/support/processor.h"

enum { CHANNELS = 1024, FRAMES = 256, SAMPLES = CHANNELS * FRAMES };

static void print_strongest(int integration, const float *power) {
    int strongest = 0;
    for (int i = 0; i < CHANNELS; i++)
        if (power[i] > power[strongest])
            strongest = i;
    printf("integration %d: channel %+d, %.2f dBFS\n", integration, strongest - CHANNELS / 2,
           10 * log10f(power[strongest]));
}

int main(int argc, char **argv) {
    const bool has_format = argc == 4 && strcmp(argv[1], "--format") == 0;
    if (!has_format && (argc > 2 || (argc == 2 && argv[1][0] == '-')))
        fail("usage: %s [[--format F] IQ_FILE]", argv[0]);
    iq_source source =
        has_format ? source_open(argv[3], format_given(argv[2])) : source_open(argv[1], NULL);
    const sample_format *format = source.recording.format;
    processor_open();

    tcfftHandle plan = 0;
    require_tcfft(plan_spectrometer(&plan, format->number, CHANNELS, FRAMES, 1));
    // The scale is applied before squaring. This one makes a full-scale tone sum to 1.
    require_tcfft(tcfftSetScale(plan, 2 / (format->full_scale * CHANNELS * sqrt(FRAMES)), 1));

    const size_t bytes = SAMPLES * format->bytes;
    void *samples = allocate_or_fail(bytes, 1);
    float power[CHANNELS];
    void *input = processor_allocate(bytes);
    void *output = processor_allocate(sizeof power);
    int integrations = 0;
    size_t count = 0;
    while ((count = source_read(&source, samples, SAMPLES)) == SAMPLES) {
        processor_upload(input, samples, bytes);
        require_tcfft(tcfftExec(plan, input, output, TCFFT_FORWARD));
        processor_download(power, output, sizeof power);
        print_strongest(integrations++, power);
    }
    if (!integrations)
        fail("%s is too short: it has %zu samples, and one integration takes %d", source.name,
             count, SAMPLES);
    if (count)
        printf("dropped the last %zu samples, which do not fill an integration\n", count);

    require_tcfft(tcfftDestroy(plan));
    processor_free(input);
    processor_free(output);
    free(samples);
    source_close(&source);
    return EXIT_SUCCESS;
}
