/* tcFFT: FFTs on NVIDIA tensor cores, and in FP32, with cuFFT's plan API. See docs/api.md. */
#ifndef TCFFT_H
#define TCFFT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define TCFFT_API __attribute__((visibility("default")))
#else
#define TCFFT_API
#endif

#define TCFFT_VER_MAJOR 0
#define TCFFT_VER_MINOR 1
#define TCFFT_VER_PATCH 0
#define TCFFT_VERSION (TCFFT_VER_MAJOR * 1000 + TCFFT_VER_MINOR * 100 + TCFFT_VER_PATCH)

typedef enum tcfftResult_t {
    TCFFT_SUCCESS = 0x0,
    TCFFT_INVALID_PLAN = 0x1,
    TCFFT_ALLOC_FAILED = 0x2,
    TCFFT_INVALID_TYPE = 0x3,
    TCFFT_INVALID_VALUE = 0x4,
    TCFFT_INTERNAL_ERROR = 0x5,
    TCFFT_EXEC_FAILED = 0x6,
    TCFFT_SETUP_FAILED = 0x7,
    TCFFT_INVALID_SIZE = 0x8,
    TCFFT_UNALIGNED_DATA = 0x9,
    TCFFT_INVALID_DEVICE = 0xB,
    TCFFT_NO_WORKSPACE = 0xD,
    TCFFT_NOT_IMPLEMENTED = 0xE,
    TCFFT_NOT_SUPPORTED = 0x10,
    TCFFT_CANCELLED = 0x100
} tcfftResult;

typedef enum tcfftType_t {
    TCFFT_C2C = 0x29,
    TCFFT_R2C = 0x2a,
    TCFFT_C2R = 0x2c,
    TCFFT_R2R = 0x100 /* only for convolution and correlation: real data and a real filter */
} tcfftType;

/* FP32 data and arithmetic, in the planning and size calls that take a type and no tcfftProblem. */
#define TCFFT_C2C_32F ((tcfftType)0x129)
#define TCFFT_R2C_32F ((tcfftType)0x12a)
#define TCFFT_C2R_32F ((tcfftType)0x12c)

#define TCFFT_FORWARD (-1)
#define TCFFT_INVERSE 1

/* An int, so that cudaDataType's constants and ours both convert to it in C and in C++. */
typedef int tcfftDataType;
enum {
    TCFFT_R_32F = 0,
    TCFFT_R_64F = 1,
    TCFFT_R_16F = 2,
    TCFFT_R_8I = 3,
    TCFFT_C_32F = 4,
    TCFFT_C_64F = 5,
    TCFFT_C_16F = 6,
    TCFFT_C_8I = 7,
    TCFFT_R_8U = 8,
    TCFFT_C_8U = 9,
    TCFFT_R_16BF = 14,
    TCFFT_C_16BF = 15,
    TCFFT_R_16I = 20,
    TCFFT_C_16I = 21
};

typedef int tcfftHandle;

/* The same type as cudaStream_t and CUstream. */
typedef struct CUstream_st *tcfftStream;

/* An IEEE 754 binary16 value. Cast a __half pointer to it, and a __half2 pointer to the next. */
typedef struct tcfftHalf {
    uint16_t bits;
} tcfftHalf;

/* Buffers of these must be aligned to 4 bytes. */
typedef struct tcfftHalfComplex {
    tcfftHalf x, y;
} tcfftHalfComplex;

/* tcfftProblem.flags */
#define TCFFT_OUT_OF_PLACE_ONLY 0x1U  /* in and out are never the same, which saves workspace */
#define TCFFT_PLANAR_INPUT 0x2U       /* real parts in one plane, imaginary parts in another */
#define TCFFT_PLANAR_OUTPUT 0x4U      /* the same for the output */
#define TCFFT_IFFTSHIFT_INPUT 0x8U    /* on every axis but the halved one of a half spectrum */
#define TCFFT_FFTSHIFT_OUTPUT 0x10U   /* likewise */
#define TCFFT_POWER 0x20U             /* store each result's squared modulus, as real FP32 */
#define TCFFT_CENTER_FRAMES 0x40U     /* frame f starts half a frame before sample f * hop */
#define TCFFT_REFLECT_EDGES 0x80U     /* past the signal's ends lies its mirror image, not zeros */
#define TCFFT_SUM_FRAMES 0x100U       /* store the sum of a signal's frames' power */
#define TCFFT_OVERLAP_ADD 0x200U      /* the signal is the output, and the frames add up to it */
#define TCFFT_DIVIDE_BY_WINDOW 0x400U /* by the overlap-added squares of outputWindow */
#define TCFFT_FILTER_PER_CHANNEL 0x800U /* a filter for each index of the last batch axis */
#define TCFFT_VARIABLE_LENGTH 0x1000U   /* a call may bring a shorter signal and fewer frames */
#define TCFFT_WINDOW_PER_CALL 0x2000U   /* each call brings the frames' window, on the GPU */
#define TCFFT_TRACK_CALLS 0x4000U       /* tcfftDestroy waits for this plan's calls, not the GPU */
#define TCFFT_POLYPHASE 0x8000U         /* inputLength may pass n: value j adds to value j mod n */
#define TCFFT_CROSS_SPECTRUM 0x10000U   /* sum X conj(Y) over the frames of two inputs */
#define TCFFT_GATE_INPUT 0x20000U       /* real data is multiplied by a gate before its filter */
#define TCFFT_GATE_OUTPUT 0x40000U      /* and by another after it */
#define TCFFT_DATA_GRADIENT 0x80000U    /* from the gradient of a filter's result, the data's */
#define TCFFT_FILTER_GRADIENT 0x100000U /* from that and the data, the gradient of the taps */
#define TCFFT_REAL_INPUT 0x200000U      /* a C2C reads real values, and computes in FP32 */

/* The numbers on one side of a transform. Of the integers, only TCFFT_INT8 can be stored. */
typedef enum tcfftFormat_t {
    TCFFT_FP16 = 0,
    TCFFT_BF16 = 1,
    TCFFT_FP32 = 2,
    TCFFT_INT8 = 3,
    TCFFT_UINT8 = 4,
    TCFFT_INT16 = 5,
    TCFFT_INT4 = 6 /* complex only: a value a byte, with the real part in the high four bits */
} tcfftFormat;

/* The arithmetic. See docs/accuracy.md. */
typedef enum tcfftPrecision_t {
    TCFFT_PRECISION_AUTO = 0,  /* SINGLE for FP32 input, and else HALF */
    TCFFT_PRECISION_HALF = 1,  /* half precision's digits are enough: whatever is fastest */
    TCFFT_PRECISION_SINGLE = 2 /* FP32, whatever the formats */
} tcfftPrecision;

typedef enum tcfftOperation_t {
    TCFFT_TRANSFORM = 0,
    TCFFT_CONVOLVE = 1,
    TCFFT_CORRELATE = 2 /* with the filter's conjugate */
} tcfftOperation;

/* How much of a convolution or correlation to keep, for a filter of k taps. As in SciPy. */
typedef enum tcfftMode_t {
    TCFFT_CIRCULAR = 0, /* n values, periodic */
    TCFFT_FULL = 1,     /* n + k - 1 values */
    TCFFT_SAME = 2,     /* the middle n of those */
    TCFFT_VALID = 3,    /* the middle n - k + 1 */
    TCFFT_CAUSAL = 4    /* the first n */
} tcfftMode;

/* What to transform. Set `size`; in every other field, zero means the default. */
typedef struct tcfftProblem {
    size_t size;        /* sizeof(tcfftProblem), so that the struct can grow */
    int rank;           /* transform axes; default 1 */
    int batchRank;      /* batch axes, up to 3; default none, which is a single transform */
    long long n[3];     /* length of each transform axis, slowest first */
    long long batch[3]; /* length of each batch axis, slowest first; 0 is an empty batch */
    tcfftType type;     /* default TCFFT_C2C */
    unsigned flags;
    tcfftFormat inputFormat, outputFormat;
    /* Steps along each axis, in real or complex elements of that side. If all of a side's are
     * zero, it is dense and row-major. */
    long long inputStride[3], inputBatchStride[3];
    long long outputStride[3], outputBatchStride[3];

    /* GPU bytes that the plan may use. If set, it runs on host data, with tcfftExecHost. */
    size_t memoryBudget;

    /* The rest is in docs/signals.md. On load, in this order: offset, frames, window, zero padding
     * or polyphase sum, ifftshift. */
    double inputOffset;          /* subtracted from each integer, such as 127.5 for uint8 */
    long long inputPlane;        /* numbers from a real part to its imaginary part, if planar */
    long long inputLength[3];    /* values that the input has; zeros follow up to n */
    const float *inputWindow[3]; /* on the host, a factor for each such value; planning copies it */

    /* On store, in this order: scale, fftshift, crop, window, power, sum or overlap-add. */
    long long outputPlane;
    long long outputStart[3], outputLength[3]; /* the values to keep */
    const float *outputWindow[3];
    int *overflowFlag; /* on the GPU; set to 1 by a call that stores what does not fit */

    /* Frames, for rank 1. Each index of the batch is then a signal, and a frame is a transform. */
    long long hop;          /* samples from one frame's start to the next */
    long long signalLength; /* with overlap-add, default: as far as the frames reach */
    long long frames;       /* in each signal; without overlap-add, default: as many as fit */
    long long frameStride;  /* from frame to frame on the side that is not the signal, if strided */

    /* Convolution and correlation. `n` is the data's shape, and the library picks the FFT's. */
    tcfftOperation operation;
    tcfftMode mode;
    long long filterLength[3]; /* taps along each axis; default n */
    const void *filter;        /* on the GPU: dense, and real if the data is. Each call reads it. */
    tcfftFormat filterFormat;
    int reserved; /* must be zero */

    tcfftPrecision precision;
    int reserved2; /* must be zero */

    /* After TCFFT_POWER, for rank 1: bands such as mel's, and then a logarithm. */
    long long bands;
    const float *bandWeights; /* on the host, [bands][values kept]; planning copies it */
    double logFloor;          /* if set, log10(max(value, logFloor)) is stored */

    long long inputStart[3]; /* zeros before the input's values, which outputStart would crop */
} tcfftProblem;

/* tcfftExecOptions.flags: which of its fields replace the plan's own settings. */
#define TCFFT_WITH_STREAM 0x1U
#define TCFFT_WITH_WORK_AREA 0x2U
#define TCFFT_WITH_SCALE 0x4U
#define TCFFT_WITH_BATCH 0x8U
#define TCFFT_WITH_FILTER 0x10U
#define TCFFT_WITH_OVERFLOW_FLAG 0x20U
#define TCFFT_WITH_SIGNAL_LENGTH 0x40U /* and frames */
#define TCFFT_WITH_WINDOW 0x80U
#define TCFFT_WITH_SECOND_INPUT 0x100U
#define TCFFT_WITH_GATES 0x200U
#define TCFFT_WITH_SPECTRUM 0x400U

/* Settings for one call, so that one unchanged plan can serve many threads. */
typedef struct tcfftExecOptions {
    size_t size; /* sizeof(tcfftExecOptions) */
    unsigned long long flags;
    tcfftStream stream;
    void *workArea; /* tcfftGetSize bytes, aligned to 16 */
    double scale;
    long long batch; /* transforms in all, up to the planned count */
    const void *filter;
    int *overflowFlag;
    long long signalLength, frames;     /* as in tcfftProblem, up to the planned ones */
    const float *window;                /* on the GPU, a factor for each sample of a frame */
    const void *secondInput;            /* of a cross-spectrum, or for the gradient of taps */
    const void *inputGate, *outputGate; /* each lies as its side of the data does */
    const void *spectrum;               /* from tcfftPrepareFilter, in place of the taps */
} tcfftExecOptions;

/* Planning in one call. Calls without a data type argument mean FP16, unless `type` says 32F. */
TCFFT_API tcfftResult tcfftPlan(tcfftHandle *plan, const tcfftProblem *problem);
TCFFT_API tcfftResult tcfftPlan1d(tcfftHandle *plan, int nx, tcfftType type, int batch);
TCFFT_API tcfftResult tcfftPlan2d(tcfftHandle *plan, int nx, int ny, tcfftType type);
TCFFT_API tcfftResult tcfftPlan3d(tcfftHandle *plan, int nx, int ny, int nz, tcfftType type);
TCFFT_API tcfftResult tcfftPlanMany(tcfftHandle *plan, int rank, const int *n, const int *inembed,
                                    int istride, int idist, const int *onembed, int ostride,
                                    int odist, tcfftType type, int batch);

/* Planning in two calls. */
TCFFT_API tcfftResult tcfftCreate(tcfftHandle *plan);
TCFFT_API tcfftResult tcfftMakePlan(tcfftHandle plan, const tcfftProblem *problem,
                                    size_t *workSize);
TCFFT_API tcfftResult tcfftMakePlan1d(tcfftHandle plan, int nx, tcfftType type, int batch,
                                      size_t *workSize);
TCFFT_API tcfftResult tcfftMakePlan2d(tcfftHandle plan, int nx, int ny, tcfftType type,
                                      size_t *workSize);
TCFFT_API tcfftResult tcfftMakePlan3d(tcfftHandle plan, int nx, int ny, int nz, tcfftType type,
                                      size_t *workSize);
TCFFT_API tcfftResult tcfftMakePlanMany(tcfftHandle plan, int rank, const int *n,
                                        const int *inembed, int istride, int idist,
                                        const int *onembed, int ostride, int odist, tcfftType type,
                                        int batch, size_t *workSize);
TCFFT_API tcfftResult tcfftMakePlanMany64(tcfftHandle plan, int rank, const long long *n,
                                          const long long *inembed, long long istride,
                                          long long idist, const long long *onembed,
                                          long long ostride, long long odist, tcfftType type,
                                          long long batch, size_t *workSize);
TCFFT_API tcfftResult tcfftXtMakePlanMany(tcfftHandle plan, int rank, const long long *n,
                                          const long long *inembed, long long istride,
                                          long long idist, tcfftDataType inputType,
                                          const long long *onembed, long long ostride,
                                          long long odist, tcfftDataType outputType,
                                          long long batch, size_t *workSize,
                                          tcfftDataType executionType);
TCFFT_API tcfftResult tcfftDestroy(tcfftHandle plan);

/* The least length at or above n with no prime factor over 13; for real types, 1 or even. */
TCFFT_API tcfftResult tcfftNextFastLength(long long n, tcfftType type, long long *length);

/* Workspace sizes, in bytes. */
TCFFT_API tcfftResult tcfftGetSize(tcfftHandle plan, size_t *workSize);
TCFFT_API tcfftResult tcfftEstimate1d(int nx, tcfftType type, int batch, size_t *workSize);
TCFFT_API tcfftResult tcfftEstimate2d(int nx, int ny, tcfftType type, size_t *workSize);
TCFFT_API tcfftResult tcfftEstimate3d(int nx, int ny, int nz, tcfftType type, size_t *workSize);
TCFFT_API tcfftResult tcfftEstimateMany(int rank, const int *n, const int *inembed, int istride,
                                        int idist, const int *onembed, int ostride, int odist,
                                        tcfftType type, int batch, size_t *workSize);
TCFFT_API tcfftResult tcfftGetSize1d(tcfftHandle plan, int nx, tcfftType type, int batch,
                                     size_t *workSize);
TCFFT_API tcfftResult tcfftGetSize2d(tcfftHandle plan, int nx, int ny, tcfftType type,
                                     size_t *workSize);
TCFFT_API tcfftResult tcfftGetSize3d(tcfftHandle plan, int nx, int ny, int nz, tcfftType type,
                                     size_t *workSize);
TCFFT_API tcfftResult tcfftGetSizeMany(tcfftHandle plan, int rank, const int *n, const int *inembed,
                                       int istride, int idist, const int *onembed, int ostride,
                                       int odist, tcfftType type, int batch, size_t *workSize);
TCFFT_API tcfftResult tcfftGetSizeMany64(tcfftHandle plan, int rank, const long long *n,
                                         const long long *inembed, long long istride,
                                         long long idist, const long long *onembed,
                                         long long ostride, long long odist, tcfftType type,
                                         long long batch, size_t *workSize);
TCFFT_API tcfftResult tcfftXtGetSizeMany(tcfftHandle plan, int rank, const long long *n,
                                         const long long *inembed, long long istride,
                                         long long idist, tcfftDataType inputType,
                                         const long long *onembed, long long ostride,
                                         long long odist, tcfftDataType outputType, long long batch,
                                         size_t *workSize, tcfftDataType executionType);

/* Settings. Each may be changed at any time after tcfftCreate. */
TCFFT_API tcfftResult tcfftSetStream(tcfftHandle plan, tcfftStream stream);
TCFFT_API tcfftResult tcfftSetScale(tcfftHandle plan, double forward, double inverse);
TCFFT_API tcfftResult tcfftSetAutoAllocation(tcfftHandle plan, int autoAllocate);
TCFFT_API tcfftResult tcfftSetWorkArea(tcfftHandle plan, void *workArea);

/* Execution is asynchronous; it never allocates or synchronises. Real transforms and filters
 * ignore the direction. The calls with typed pointers take only interleaved FP16 plans of their own
 * kind. */
TCFFT_API tcfftResult tcfftExec(tcfftHandle plan, const void *in, void *out, int direction);
TCFFT_API tcfftResult tcfftXtExec(tcfftHandle plan, const void *in, void *out, int direction);
TCFFT_API tcfftResult tcfftExecWithOptions(tcfftHandle plan, const void *in, void *out,
                                           int direction, const tcfftExecOptions *options);
TCFFT_API tcfftResult tcfftExecC2C(tcfftHandle plan, const tcfftHalfComplex *in,
                                   tcfftHalfComplex *out, int direction);
TCFFT_API tcfftResult tcfftExecR2C(tcfftHandle plan, const tcfftHalf *in, tcfftHalfComplex *out);
TCFFT_API tcfftResult tcfftExecC2R(tcfftHandle plan, const tcfftHalfComplex *in, tcfftHalf *out);
/* Behind tcfft_cufft.h's cufftExecC2C and its kin, which its messages name. `type` is the call's
 * cufftType, and the plan must be of that kind, for interleaved FP32. */
TCFFT_API tcfftResult tcfftCufftExec(tcfftHandle plan, int type, const void *in, void *out,
                                     int direction);

/* Transforms a plan's taps into `spectrum`: tcfftInfo.spectrumBytes on the GPU, aligned to 16. It
 * is asynchronous, like a call. `options` may be NULL, or give the stream, work area and filter. */
TCFFT_API tcfftResult tcfftPrepareFilter(tcfftHandle plan, void *spectrum,
                                         const tcfftExecOptions *options);

/* Called on the executing thread with the part done, from 0 to 1. Any result but 0 cancels. It must
 * not use the plan. */
typedef int (*tcfftProgress)(void *context, double done);

typedef struct tcfftHostOptions {
    size_t size; /* sizeof(tcfftHostOptions) */
    tcfftProgress progress;
    void *context;
    long long *transformsDone; /* if set, gets how many of the batch's first transforms are whole */
} tcfftHostOptions;

/* Runs a plan that has a memoryBudget on pageable, memory-mapped or pinned host data. It waits for
 * the plan's stream, and returns when the result is in `out`. See docs/streaming.md. */
TCFFT_API tcfftResult tcfftExecHost(tcfftHandle plan, const void *in, void *out, int direction);
TCFFT_API tcfftResult tcfftExecHostWithOptions(tcfftHandle plan, const void *in, void *out,
                                               int direction, const tcfftHostOptions *options);

/* Writes the plan as text: kernels, radices, passes, workspace. Like snprintf, it writes at most
 * `capacity` bytes, the final NUL included, and `*length` (optional) gets the whole text's length
 * without that NUL. `text` may be NULL when `capacity` is 0. */
TCFFT_API tcfftResult tcfftDescribe(tcfftHandle plan, char *text, size_t capacity, size_t *length);

typedef struct tcfftInfo {
    size_t size;       /* sizeof(tcfftInfo); set it */
    size_t tableBytes; /* on the GPU besides the workspace; 0 with a memoryBudget */
    int busy;          /* with TCFFT_TRACK_CALLS: 1 while a call outside a graph has yet to end */
    int reserved;
    size_t spectrumBytes; /* that tcfftPrepareFilter writes; 0 if the plan takes no spectrum */
} tcfftInfo;

/* It never waits for the GPU. */
TCFFT_API tcfftResult tcfftGetInfo(tcfftHandle plan, tcfftInfo *info);

TCFFT_API tcfftResult tcfftGetVersion(int *version);

/* "cuda" or "emulator": which library this is. */
TCFFT_API const char *tcfftGetBackend(void);

/* The code's name, such as "TCFFT_INVALID_SIZE". */
TCFFT_API const char *tcfftGetErrorString(tcfftResult result);

/* This thread's last failure in a sentence; "" before the first. */
TCFFT_API const char *tcfftGetLastErrorMessage(void);

#ifdef __cplusplus
}
#endif

#endif
