/* tcsparse: sparse 3D convolution in half precision on NVIDIA tensor cores. See docs/sparse.md.
 *
 * Sites are a cloud's coordinates, sorted. A map is the plan: it records which input site feeds
 * which output site through which offset. Any number of layers, and threads, can run on one map.
 *
 * Arrays are in the GPU's memory, or the host's with libtcsparse_emu. In each struct set `size`;
 * in every other field, zero means the default. A call that fails creates and writes nothing. */
#ifndef TCSPARSE_H
#define TCSPARSE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define TCSPARSE_API __attribute__((visibility("default")))
#else
#define TCSPARSE_API
#endif

/* Those that tcfftResult also has keep its values. */
typedef enum tcsparseResult_t {
    TCSPARSE_SUCCESS = 0x0,
    TCSPARSE_INVALID_PLAN = 0x1, /* sites or a map are NULL */
    TCSPARSE_ALLOC_FAILED = 0x2,
    TCSPARSE_INVALID_VALUE = 0x4,
    TCSPARSE_INTERNAL_ERROR = 0x5,
    TCSPARSE_EXEC_FAILED = 0x6,
    TCSPARSE_SETUP_FAILED = 0x7,
    TCSPARSE_INVALID_SIZE = 0x8,
    TCSPARSE_INVALID_DEVICE = 0xB,
    TCSPARSE_NOT_SUPPORTED = 0x10,
    TCSPARSE_DUPLICATE_COORDS = 0x20,
    TCSPARSE_RANGE_TOO_WIDE = 0x21, /* the cloud's bounding box needs keys of over 63 bits */
    TCSPARSE_SHAPE_MISMATCH = 0x22
} tcsparseResult;

typedef struct tcsparseSites_st *tcsparseSites;
typedef struct tcsparseMap_st *tcsparseMap;

/* The same type as cudaStream_t and CUstream. */
typedef struct CUstream_st *tcsparseStream;

/* An IEEE 754 binary16 value. Cast a __half pointer to it, or one of another tcsparseFormat. */
typedef struct tcsparseHalf {
    uint16_t bits;
} tcsparseHalf;

/* The values are tcfftFormat's. */
typedef enum tcsparseFormat_t {
    TCSPARSE_FP16 = 0,
    TCSPARSE_BF16 = 1,
    TCSPARSE_FP32 = 2
} tcsparseFormat;

typedef struct tcsparseCloud {
    size_t size;           /* sizeof(tcsparseCloud) */
    long long count;       /* from 0 to 2^30 */
    long long columns;     /* 3 for (x, y, z), the default, or 4 for (batch, x, y, z) */
    const int32_t *coords; /* [count][columns]: distinct rows, in any order */

    /* Both or neither: a pool for the GPU memory of these sites, and of the sites and maps that
     * have them as input. `allocate` aligns to 256 bytes, and returns NULL if it fails. */
    void *(*allocate)(void *pool, size_t bytes);
    void (*release)(void *pool, void *memory);
    void *pool;
} tcsparseCloud;

/* tcsparseWindow.flags */
#define TCSPARSE_TRANSPOSED 0x1U
#define TCSPARSE_PADDED 0x10U   /* `padding` holds, even if it is zero */
#define TCSPARSE_GROW 0x20U     /* see tcsparseCreateStridedSites */
#define TCSPARSE_BACKWARD 0x40U /* the map also serves gradients, and reversed layers */

/* Along each of x, y and z, weight i joins output site o to the input site
 *     o * stride + i * dilation - padding.
 * In a transposed convolution it joins input site o to that output site. */
typedef struct tcsparseWindow {
    size_t size;     /* sizeof(tcsparseWindow) */
    int kernel[3];   /* 1 to 5; default 3 */
    int stride[3];   /* 1 to 65536; default 1 */
    int dilation[3]; /* 1 to 65536; default 1 */
    unsigned flags;
    int padding[3];     /* 0 to 2^20, with TCSPARSE_PADDED; default kernel / 2 * dilation */
    int outputShape[3]; /* new sites are kept only from 0 to one less than this; default all */
} tcsparseWindow;

typedef struct tcsparseMapInfo {
    size_t size; /* sizeof(tcsparseMapInfo); the call fills in the rest */
    long long inputs, outputs;
    long long offsets;     /* the product of the kernel's sizes */
    long long pairs;       /* of an input and an output that it feeds */
    long long paddedPairs; /* the same with the rows of zeros that the tensor cores also multiply */
} tcsparseMapInfo;

/* tcsparseLayer.flags */
#define TCSPARSE_RELU 0x1U
#define TCSPARSE_REVERSED 0x100U     /* from the map's outputs to its inputs, by the same pairs */
#define TCSPARSE_OUTPUT_MAJOR 0x200U /* weights are [outputChannels][kx][ky][kz][inputChannels] */

/* Row r of an array of features belongs to row r of its sites' coordinates.
 *
 * Sums are FP32. Products are BF16 if the input is, and else FP16; other weights are rounded to
 * that. To fit an FP32 input or BF16 weights into FP16, both are first scaled by powers of two. */
typedef struct tcsparseLayer {
    size_t size;                       /* sizeof(tcsparseLayer) */
    const tcsparseHalf *input;         /* [inputRows][inputChannels] */
    const tcsparseHalf *weights;       /* [kx][ky][kz][inputChannels][outputChannels] */
    const tcsparseHalf *bias;          /* [outputChannels]; default none */
    tcsparseHalf *output;              /* [outputRows][outputChannels]; overlaps no other array */
    long long inputRows, outputRows;   /* checked against the map; default the map's */
    int kernel[3];                     /* of the weights, checked likewise */
    int inputChannels, outputChannels; /* 1 to 2^20 */
    int inputPitch, outputPitch;       /* values from one row to the next; default the channels */
    unsigned flags;
    long long tile; /* from tcsparseTune; default one chosen by the shapes */

    /* See tcsparseGetWorkSize. Aligned to 16, and used by one call at a time. */
    void *workArea;
    size_t workBytes;

    int inputFormat, weightsFormat, biasFormat, outputFormat; /* each a tcsparseFormat */
} tcsparseLayer;

/* The gradients of a loss with respect to a layer's arrays, in those arrays' shapes. Each result
 * is overwritten, overlaps no other array, and is not computed if it is NULL. */
typedef struct tcsparseGradients {
    size_t size;                 /* sizeof(tcsparseGradients) */
    const void *output;          /* given, in the layer's outputFormat */
    void *input;                 /* in its inputFormat */
    float *weights, *bias;       /* whatever their formats */
    int inputPitch, outputPitch; /* default the channels */
    long long tile;              /* from tcsparseTuneBackward; default one chosen by the shapes */

    /* Required: see tcsparseGetBackwardWorkSize. Aligned to 16, and used by one call at a time. */
    void *workArea;
    size_t workBytes;
} tcsparseGradients;

/* ---- Planning. These three work on `stream`, and wait for it. They keep none of their arguments,
 * so each object may be destroyed without regard to the others. A NULL window is the default. */

TCSPARSE_API tcsparseResult tcsparseCreateSites(tcsparseSites *sites, const tcsparseCloud *cloud,
                                                tcsparseStream stream);

/* The output sites of a strided convolution, in ascending order and in units of the coarse grid:
 * floor((c + shift) / stride) for each input c. The shift is 0 unless the window would then miss
 * part of its cell: with the default padding and stride 2, it is 0 for kernel 3 and 1 for kernel 2.
 *
 * With TCSPARSE_GROW they are all the sites whose window holds an input, at any stride. The inputs,
 * times the most sites that one can feed, must then be at most 2^30. */
TCSPARSE_API tcsparseResult tcsparseCreateStridedSites(tcsparseSites *sites, tcsparseSites input,
                                                       const tcsparseWindow *window,
                                                       tcsparseStream stream);

/* `output` is `input` for a submanifold convolution, but may be any sites. */
TCSPARSE_API tcsparseResult tcsparsePlan(tcsparseMap *map, tcsparseSites input,
                                         tcsparseSites output, const tcsparseWindow *window,
                                         tcsparseStream stream);

/* NULL is allowed. These wait for work that uses the object, unless its memory is from a pool. */
TCSPARSE_API void tcsparseDestroySites(tcsparseSites sites);
TCSPARSE_API void tcsparseDestroyMap(tcsparseMap map);

/* ---- Running */

/* Queues the layer, and allocates nothing. It can be captured in a graph. */
TCSPARSE_API tcsparseResult tcsparseExec(tcsparseMap map, const tcsparseLayer *layer,
                                         tcsparseStream stream);

/* Rows of the input and the weights are read fastest as whole, aligned runs of 16 bytes. A layer
 * whose rows are not so can first copy them to a work area of this size. One that has to round them
 * must. For the others it is 0. */
TCSPARSE_API tcsparseResult tcsparseGetWorkSize(tcsparseMap map, const tcsparseLayer *layer,
                                                size_t *bytes);

/* Runs the layer with each tile size, waits, and sets `layer->tile` to the fastest. */
TCSPARSE_API tcsparseResult tcsparseTune(tcsparseMap map, tcsparseLayer *layer,
                                         tcsparseStream stream);

/* The same three for the gradients, on a map planned with TCSPARSE_BACKWARD. Of the layer's arrays
 * they read the weights for the input's gradient, the input for the weights' gradient, and with
 * TCSPARSE_RELU the output. On one model of GPU, the same call gives the same bits. */
TCSPARSE_API tcsparseResult tcsparseExecBackward(tcsparseMap map, const tcsparseLayer *layer,
                                                 const tcsparseGradients *gradients,
                                                 tcsparseStream stream);
TCSPARSE_API tcsparseResult tcsparseGetBackwardWorkSize(tcsparseMap map, const tcsparseLayer *layer,
                                                        const tcsparseGradients *gradients,
                                                        size_t *bytes);
TCSPARSE_API tcsparseResult tcsparseTuneBackward(tcsparseMap map, const tcsparseLayer *layer,
                                                 tcsparseGradients *gradients,
                                                 tcsparseStream stream);

/* ---- Asking. The calls that take a stream queue their work on it, and do not wait. */

TCSPARSE_API tcsparseResult tcsparseGetSiteCount(tcsparseSites sites, long long *count);

/* Writes [count][columns], in the cloud's own order. */
TCSPARSE_API tcsparseResult tcsparseGetCoords(tcsparseSites sites, int32_t *coords,
                                              tcsparseStream stream);

TCSPARSE_API tcsparseResult tcsparseGetMapInfo(tcsparseMap map, tcsparseMapInfo *info);

/* Writes [offsets][outputs]: the input row that feeds each output row, or -1 for none. */
TCSPARSE_API tcsparseResult tcsparseGetNeighbors(tcsparseMap map, int32_t *neighbors,
                                                 tcsparseStream stream);

/* Tiles are numbered from 1 to this. Their numbers may change between versions. */
TCSPARSE_API int tcsparseGetTileCount(void);

/* "cuda" or "emulator". */
TCSPARSE_API const char *tcsparseGetBackend(void);
TCSPARSE_API const char *tcsparseGetErrorString(tcsparseResult result);
/* The cause of this thread's last failure. */
TCSPARSE_API const char *tcsparseGetLastErrorMessage(void);

#ifdef __cplusplus
}
#endif

#endif
