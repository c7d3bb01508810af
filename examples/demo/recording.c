#include "examples/demo/recording.h"

#include <string.h>
#include <strings.h>

#include "examples/demo/file.h"
#include "examples/demo/sigmf.h"
#include "examples/demo/wav.h"
#include "examples/support/fail.h"

enum { MOST_EXTENSIONS = 10 };

static const struct {
    const char *extensions[MOST_EXTENSIONS];
    const char *advice;
} UNREAD_CONTAINERS[] = {
    {{"sigmf"}, "a SigMF archive: unpack it with tar -xf, and pass the .sigmf-data file in it"},
    {{"gz", "bz2", "xz", "zst", "zip", "7z", "tar", "tgz"},
     "packed: unpack it, and pass the recording in it"},
    {{"flac", "ogg", "w64", "aif", "aiff"},
     "audio in another container than WAV: run \"sox FILE -e float -b 32 iq.wav\", and pass "
     "iq.wav"},
    {{"npy", "npz", "mat", "h5", "hdf5"},
     "a saved array: write it raw, as NumPy's x.astype('complex64').tofile('iq.cf32') does, and "
     "pass iq.cf32"},
};

static void refuse_unread_container(const char *path, const char *extension) {
    for (size_t i = 0; i < sizeof UNREAD_CONTAINERS / sizeof *UNREAD_CONTAINERS; i++)
        for (const char *const *known = UNREAD_CONTAINERS[i].extensions; *known; known++)
            if (strcasecmp(extension, *known) == 0)
                fail("%s is %s", path, UNREAD_CONTAINERS[i].advice);
}

static iq_recording open_by_extension(const char *path, const sample_format *format) {
    const char *dot = strrchr(path, '.');
    const char *extension = dot ? dot + 1 : "";
    if (strcasecmp(extension, "wav") == 0 || strcasecmp(extension, "rf64") == 0)
        return wav_open(path, format);
    if (strcasecmp(extension, "sigmf-data") == 0 || strcasecmp(extension, "sigmf-meta") == 0)
        return sigmf_open(path, format);
    refuse_unread_container(path, extension);
    const sample_format *named = format_named(extension);
    return (iq_recording){
        .file = open_or_fail(path),
        .format = named ? named : &CU8,
        .format_origin = named ? "from the extension" : "by default; for another, " FORMAT_ADVICE,
    };
}

iq_recording recording_open(const char *path, const sample_format *format) {
    iq_recording recording = open_by_extension(path, format);
    if (format) {
        recording.format = format;
        recording.format_origin = "as asked";
    }
    return recording;
}
