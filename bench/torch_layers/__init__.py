"""Well-known layers, each as its authors compute it with PyTorch, and as is fastest with tcfft.torch."""

from .audio import ISTFT_HEAD, MEL, STFT_LOSS, WHISPER
from .images import BLUR, COIL_IMAGES
from .layer import Case
from .mixers import FNET, FOURIER_OPERATOR, GLOBAL_FILTER, LONG_CONVOLUTION

CONV, FNO = LONG_CONVOLUTION, FOURIER_OPERATOR

# The sizes are timed (one GPU's batch in training), checked on a GPU, and checked on the emulator.
CASES = {
    # clips, and samples or frames
    "whisper": Case(WHISPER, (32, 480000), (2, 160000), (2, 3200)),
    "mel": Case(MEL, (32, 220500), (2, 220500), (2, 3000)),
    "stft-loss": Case(STFT_LOSS, (16, 24000), (2, 24000), (1, 1200)),
    "istft-head": Case(ISTFT_HEAD, (16, 94), (2, 94), (2, 8)),
    # sequences, channels, length
    "conv-2048": Case(CONV, (32, 768, 2048), (4, 64, 2048), (2, 16, 64)),
    "conv-8192": Case(CONV, (8, 768, 8192), (4, 64, 8192), (2, 16, 128)),
    "conv-65536": Case(CONV, (4, 256, 65536), (2, 32, 65536), (2, 16, 256)),
    # grids, channels, side, modes
    "fno-64": Case(FNO, (20, 32, 64, 12), (2, 32, 64, 12), (2, 3, 16, 3)),
    "fno-256": Case(FNO, (20, 32, 256, 32), (2, 32, 256, 32), (2, 3, 32, 4)),
    "fno-421": Case(FNO, (20, 32, 421, 12), (2, 16, 421, 12), (2, 2, 37, 3)),
    # images, side, channels
    "gfnet": Case(GLOBAL_FILTER, (128, 14, 384), (4, 14, 384), (2, 14, 8)),
    # sequences, length, channels
    "fnet": Case(FNET, (32, 512, 768), (2, 512, 768), (2, 32, 48)),
    # images, height, width, the kernel's side
    "blur": Case(BLUR, (4, 1080, 1920, 31), (1, 1080, 1920, 31), (1, 27, 48, 7)),
    # slices, coils, height, width
    "coils": Case(COIL_IMAGES, (1, 15, 640, 368), (1, 15, 640, 368), (1, 3, 40, 46)),
}
