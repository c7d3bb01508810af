// The parts of a step that are special to lines.
#ifndef FFT_KERNELS_REGISTERS_LOWER_H
#define FFT_KERNELS_REGISTERS_LOWER_H

#include "fft/kernels/smooth/lower.h"

// Gives the step the task's line kernel, and plans all but its loops.
tc_status mix_plan_line(const mix_nest *nest, mix_tables *tables, mix_step *step);

// Has a pass that prepares a spectrum in that layout leave it in the order of a line's lanes.
tc_status mix_plan_lane_spectrum(mix_line line, const mix_layout *layout, mix_tables *tables,
                                 mix_pass *pass);

#endif
