// The parts of a step that are special to lines.
#ifndef FFT_KERNELS_REGISTERS_LOWER_H
#define FFT_KERNELS_REGISTERS_LOWER_H

#include "fft/kernels/smooth/lower.h"

// Gives the step the task's line kernel, and plans all but its loops.
tc_status reg_lower(const smooth_nest *nest, fft_tables *tables, smooth_launch *step);

// Has a pass that prepares a spectrum in that layout leave it in the order of a line's lanes.
tc_status reg_plan_lane_spectrum(reg_shape line, const smooth_layout *layout, fft_tables *tables,
                                 smooth_arguments *args);

#endif
