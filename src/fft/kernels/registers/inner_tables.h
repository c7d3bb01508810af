// The tables of a register-resident FFT's inner stages; see device/shape.h.
#ifndef FFT_KERNELS_REGISTERS_INNER_TABLES_H
#define FFT_KERNELS_REGISTERS_INNER_TABLES_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/registers/device/shape.h"

tc_status reg_inner_table(reg_shape shape, fft_tables *tables, uint32_t *table);

// The word that a frequency has in a spectrum or in sums that lie in the order of the lanes.
uint32_t reg_lane_word(reg_shape shape, uint32_t frequency);

#endif
