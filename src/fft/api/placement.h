// Which problems can run in place.
#ifndef FFT_API_PLACEMENT_H
#define FFT_API_PLACEMENT_H

#include "fft/problem/problem.h"

// The cause and the cure, to end a message with; NULL if the problem can run in place.
const char *fft_why_not_in_place(const fft_problem *problem, bool caller_gave_it_up);

#endif
