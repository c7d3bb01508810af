// Products with a Toeplitz matrix, in segments of 16 words. A word is two real values, or one
// complex value. So the matrix has 32 x 32 blocks, which are the same along each diagonal.
//
// Its table has two runs of words, for the low and the high half of a result's word. Word
// BANDED_CENTRE + q of a run multiplies the data's word that is q further on than the result's, on
// the table's first diagonal.
#ifndef FFT_KERNELS_SHORT_ROWS_BANDED_H
#define FFT_KERNELS_SHORT_ROWS_BANDED_H

enum { BANDED_WORDS = 16, BANDED_BYTES = 4 * BANDED_WORDS, BANDED_CENTRE = BANDED_WORDS - 1 };

#define BANDED_RUN_WORDS(diagonals) (BANDED_WORDS * ((diagonals) + 1))
#define BANDED_TABLE_BYTES(diagonals) (BANDED_RUN_WORDS(diagonals) * 2 * 4)

#endif
