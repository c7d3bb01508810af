# Any problem's float64 result, without Check or the library. The benchmark links it too.
REFERENCE_OBJECTS := $(call objects,$(wildcard tests/reference/*.c))
# For tests that need numbers and random data, but no FFTW.
SAMPLE_OBJECTS := $(call objects,tests/support/samples.c \
	$(addprefix tests/reference/,numbers.c random.c shape.c))
