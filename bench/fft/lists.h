// The rows of a run: problems as typed, named lists and jobs, and random samples.
#ifndef BENCH_FFT_LISTS_H
#define BENCH_FFT_LISTS_H

#include "bench/fft/problem.h"
#include "tests/reference/random.h"

enum { MAX_PARTS = 4, MAX_NAME = 400 };

typedef struct {
    const char *class;  // NULL outside the targets' lists
    double time;        // in floors; 0 for none
    bool is_over_plain; // the time is a multiple of the plain FP16 transform's instead
} row_target;

typedef struct {
    char *name;
    char *text; // which the parts point into
    int part_count;
    bench_problem parts[MAX_PARTS];
    bool fills_larger_side; // its batch fills --call-points numbers there
    row_target target;
} bench_row;

typedef struct {
    bench_row *rows;
    size_t count;
} row_list;

// A problem or several joined by +, a job, or a job's name without its colon for all of that kind.
// Ends the program if it is none of these.
void add_rows(row_list *list, const char *text);
// False if there is no such list.
bool add_list(row_list *list, const char *name);
// The next row of a sample, as its `index`-th. `kinds` and `formats` are the words to draw from,
// joined by commas. The same seed gives the same shapes with any of them.
void add_drawn_row(row_list *list, test_random *random, long long index, const char *kinds,
                   const char *formats);
void free_rows(row_list *list);

// One of some words that are joined by commas, and how many there are.
void copy_word(char word[MAX_NAME], const char *words, int index);
int count_words(const char *words);

#endif
