#include "examples/demo/wav.h"

#include <stdbool.h>
#include <string.h>

#include "examples/demo/file.h"
#include "examples/support/fail.h"

enum { PCM = 1, IEEE_FLOAT = 3, EXTENSIBLE = 0xfffe };

// Places in the bodies of the "fmt " and "ds64" chunks.
enum { AT_CHANNELS = 2, AT_RATE = 4, AT_BITS = 14, AT_SUBFORMAT = 24, AT_DATA_BYTES = 8 };
enum { BODY_BYTES = AT_SUBFORMAT + 2 };

#define CONVERT(channels) \
    "run \"sox FILE -e float -b 32 iq.wav remix " channels "\", and pass iq.wav"

// WAV's silence is 128, not a radio's 127.5.
static const sample_format PCM8 = {"cu8 around 128", TCFFT_INT8, 2, 128, 0x80};

static uint64_t little_endian(const uint8_t *bytes, int count) {
    uint64_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

static bool is_tag(const uint8_t *bytes, const char *tag) {
    return memcmp(bytes, tag, 4) == 0;
}

static void read_header(FILE *file, const char *path, uint8_t *buffer, size_t bytes) {
    if (read_or_fail(file, path, buffer, bytes) < bytes)
        fail("%s is cut short: it ends before the WAV file's samples begin", path);
}

static const sample_format *format_of(const char *path, const uint8_t *body) {
    int encoding = (int)little_endian(body, 2);
    if (encoding == EXTENSIBLE)
        encoding = (int)little_endian(body + AT_SUBFORMAT, 2);
    int channels = (int)little_endian(body + AT_CHANNELS, 2);
    int bits = (int)little_endian(body + AT_BITS, 2);
    if (channels == 1)
        fail("%s has one channel, not I and Q: to add a silent Q, " CONVERT("1 0"), path);
    if (channels != 2)
        fail("%s has %d channels: for the first two as I and Q, " CONVERT("1 2"), path, channels);
    if (encoding == PCM && (bits == 8 || bits == 16))
        return bits == 8 ? &PCM8 : &CS16;
    if (encoding == IEEE_FLOAT && bits == 32)
        return &CF32;
    fail("%s has %d-bit samples in WAV encoding %d, which is not " FORMAT_NAMES ": " CONVERT("1 2"),
         path, bits, encoding);
}

static void read_chunks(iq_recording *wav, const char *path) {
    for (;;) {
        uint8_t head[8];
        read_header(wav->file, path, head, sizeof head);
        uint64_t bytes = little_endian(head + 4, 4);
        if (is_tag(head, "data")) {
            // RF64 has the length in "ds64", and a recorder that was cut off leaves this or 0.
            if (bytes != UINT32_MAX)
                wav->bytes = bytes;
            return;
        }
        uint8_t body[BODY_BYTES] = {0};
        size_t kept = bytes < sizeof body ? bytes : sizeof body;
        read_header(wav->file, path, body, kept);
        seek_or_fail(wav->file, path, (long)(bytes + bytes % 2 - kept), SEEK_CUR);
        if (is_tag(head, "ds64"))
            wav->bytes = little_endian(body + AT_DATA_BYTES, 8);
        if (is_tag(head, "fmt ")) {
            wav->format = format_of(path, body);
            wav->rate = (double)little_endian(body + AT_RATE, 4);
        }
    }
}

iq_recording wav_open(const char *path, const sample_format *format) {
    iq_recording wav = {.file = open_or_fail(path), .format_origin = "from the WAV header"};
    uint8_t start[12] = {0};
    read_or_fail(wav.file, path, start, sizeof start);
    if ((is_tag(start, "RIFF") || is_tag(start, "RF64")) && is_tag(start + 8, "WAVE"))
        read_chunks(&wav, path);
    else
        seek_or_fail(wav.file, path, 0, SEEK_SET);
    if (!wav.format && !format)
        fail("%s has no WAV header that names a format: if it is raw samples, " FORMAT_ADVICE,
             path);
    return wav;
}
