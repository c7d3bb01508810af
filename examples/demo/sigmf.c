#include "examples/demo/sigmf.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "examples/demo/file.h"
#include "examples/support/fail.h"

#define JSON_SPACE " \t\r\n"

// Writes `path` with its last four letters, "data" or "meta", replaced in their own case.
static void name_part(char name[PATH_MAX], const char *path, const char *part) {
    if (snprintf(name, PATH_MAX, "%s", path) >= PATH_MAX)
        fail("cannot open %s: %s", path, strerror(ENAMETOOLONG));
    for (char *letter = name + strlen(name) - strlen(part); *part; letter++, part++)
        *letter = (char)(isupper((unsigned char)*letter) ? toupper(*part) : *part);
}

// A quote inside a JSON string is escaped, so a quoted name before a colon can only be a key.
static const char *value_of(const char *json, const char *quoted_key) {
    while ((json = strstr(json, quoted_key))) {
        json += strlen(quoted_key);
        json += strspn(json, JSON_SPACE);
        if (*json == ':')
            return json + 1;
    }
    return "";
}

static void describe(iq_recording *sigmf, const char *meta, const char *json) {
    long channels = strtol(value_of(json, "\"core:num_channels\""), NULL, 10);
    if (channels > 1)
        fail("%s describes %ld interleaved channels: write one to a file of its own, and for that "
             "file " FORMAT_ADVICE,
             meta, channels);
    char datatype[16];
    if (sscanf(value_of(json, "\"core:datatype\""), " \"%15[^\"]", datatype) == 1 &&
        !sigmf->format) {
        sigmf->format = format_named(datatype);
        if (!sigmf->format)
            fail("%s describes %s samples, not " FORMAT_NAMES ": write them as pairs of "
                 "little-endian float32 to iq.cf32, and pass that",
                 meta, datatype);
    }
    double rate = strtod(value_of(json, "\"core:sample_rate\""), NULL);
    sigmf->rate = isfinite(rate) && rate > 0 ? rate : 0;
}

iq_recording sigmf_open(const char *path, const sample_format *format) {
    char data[PATH_MAX];
    char meta[PATH_MAX];
    name_part(data, path, "data");
    name_part(meta, path, "meta");
    iq_recording sigmf = {
        .file = open_or_fail(data), .format = format, .format_origin = "from the SigMF metadata"};

    FILE *file = fopen(meta, "rb");
    if (!file) {
        if (!format)
            fail("cannot open %s, which names the format (%s): " FORMAT_ADVICE, meta,
                 strerror(errno));
        return sigmf;
    }
    char *json = NULL;
    size_t capacity = 0;
    if (getdelim(&json, &capacity, '\0', file) > 0)
        describe(&sigmf, meta, json);
    free(json);
    (void)fclose(file);
    if (!sigmf.format)
        fail("%s has no core:datatype: " FORMAT_ADVICE, meta);
    return sigmf;
}
