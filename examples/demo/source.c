#include "examples/demo/source.h"

#include <math.h>

#include "examples/demo/file.h"
#include "examples/demo/synthesis.h"
#include "examples/support/fail.h"

iq_source source_open(const char *path, const sample_format *format) {
    if (path)
        return (iq_source){.name = path, .recording = recording_open(path, format)};
    return (iq_source){.name = "three synthesised tones in noise",
                       .recording = {.format = &CU8, .format_origin = "as synthesised"}};
}

static size_t read_file(const iq_source *source, uint8_t *samples, size_t capacity) {
    const iq_recording *recording = &source->recording;
    size_t bytes = capacity * recording->format->bytes;
    if (recording->bytes && bytes > recording->bytes - source->bytes_read)
        bytes = recording->bytes - source->bytes_read;
    bytes = read_or_fail(recording->file, source->name, samples, bytes);
    if (!bytes && !source->bytes_read)
        fail("%s is empty", source->name);
    if (recording->format->flip)
        for (size_t i = 0; i < bytes; i++)
            samples[i] ^= recording->format->flip;
    return bytes;
}

static size_t zero_not_finite(float (*samples)[2], size_t count) {
    size_t zeroed = 0;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(samples[i][0]) || !isfinite(samples[i][1])) {
            samples[i][0] = samples[i][1] = 0;
            zeroed++;
        }
    return zeroed;
}

size_t source_read(iq_source *source, void *samples, size_t capacity) {
    const sample_format *format = source->recording.format;
    size_t bytes =
        source->recording.file
            ? read_file(source, samples, capacity)
            : synthesise(samples, source->bytes_read / format->bytes, capacity) * format->bytes;
    source->bytes_read += bytes;
    if (format->number == TCFFT_FP32)
        source->not_finite += zero_not_finite(samples, bytes / format->bytes);
    return bytes / format->bytes;
}

void source_close(iq_source *source) {
    if (source->recording.file)
        (void)fclose(source->recording.file);
    source->recording.file = NULL;
}
