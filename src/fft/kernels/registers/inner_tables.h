// The tables of a line's core; see kernel/line_shape.h.
#ifndef FFT_KERNELS_REGISTERS_INNER_TABLES_H
#define FFT_KERNELS_REGISTERS_INNER_TABLES_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/registers/device/shape.h"

tc_status mix_core_table(mix_line line, mix_tables *tables, uint32_t *table);

// The word that a frequency has in a spectrum or in sums that lie in the order of the lanes.
uint32_t mix_lane_word(mix_line line, uint32_t frequency);

#endif
