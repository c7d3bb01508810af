#include "bench/fft/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/fft/targets.h"
#include "bench/support/timing.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"

static const char *const USAGES[] = {
    [TCFFT_BENCH] = "usage: tcfft-bench [OPTION...] [PROBLEM...]\n"
                    "Times problems beside cuFFT and a copy, and checks every result.\n"
                    "Without any, it runs --list standard.\n",
    [TCFFT_JOBS] = "usage: tcfft-jobs [OPTION...] [JOB...]\n"
                   "tcfft-bench, with times in milliseconds. Without a job, it runs --list jobs.\n",
    [TCFFT_ACCURACY] = "usage: tcfft-accuracy [OPTION...] [PROBLEM...]\n"
                       "Prints each problem's error beside its bound and, on a GPU, cuFFT's.\n"
                       "Without any, it runs --list accuracy, up to 2^24 points (2^20 on the\n"
                       "emulator). A call has 2^16 points, and nothing is timed.\n",
};

static const char OPTIONS[] =
    "The jobs spectrometer:1024 and :20480, stft:fp32 and :fp16, convolution:1024, :4096 and\n"
    ":16384, and radar are problems too; a name without its colon means all of that kind.\n"
    "\n"
    "  --list standard   complex FP16 powers of two, in 1D and 2D\n"
    "  --list all        every such shape up to 2^27 points\n"
    "  --list ordinary   276 calls as applications make them, in FP16 and FP32\n"
    "  --list kinds      real, 3D, strided and BF16 transforms\n"
    "  --list lengths    lengths that are not powers of two\n"
    "  --list options    formats and options, one at a time\n"
    "  --list jobs       whole signal-processing jobs\n"
    "  --list targets    jobs of about 2^27 samples, each beside its target for an H100. One\n"
    "                    class is targets:NAME, of whisper, stft, istft, spectrometer,\n"
    "                    polarisations, long-spectrometer, filter-bank, hyena, causal,\n"
    "                    long-causal, circular and images.\n"
    "                    With --sample, other shapes of those classes instead.\n"
    "  --list streamed   4 GiB on the host; the floor is the link's time\n"
    "  --list small      microseconds a call for little work, over back-to-back calls\n"
    "  --list planning   the time to plan 1000 new problems: powers of two, or those of --sample\n"
    "  --list accuracy   some problems of every kind\n"
    "  --sample N        random problems of rank 1 to 3 and of 64 to 2^24 points: a third are\n"
    "                    powers of two, and a tenth have a prime factor above 13\n"
    "  --seed S          for --sample (default 1)\n"
    "  --format F,...    only these input formats; a sample draws from fp16,fp32 by default,\n"
    "                    and the lists small and planning are run in these in place of fp16\n"
    "  --precision P     half or single, for each problem that names none\n"
    "  --kind K,...      only these of c2c, r2c and c2r\n"
    "  --options W,...   add one of these to each problem, in turn and where it applies, such as\n"
    "                    window,flag,pad:fftshift; `any` is each load and store option\n"
    "  --min-points N    leave out transforms of fewer points\n"
    "  --max-points N    leave out transforms of more points\n"
    "  --batch N         the length of the first batch axis\n"
    "  --call-points N   without a batch, fill N complex or 2N real points (default 2^27), or in\n"
    "                    the ordinary list and in samples N numbers on the larger side\n"
    "  --names           print the problems with their batches, and run nothing\n"
    "  --in-place        also time tcFFT in place, where real rows are padded\n"
    "  --no-peers        leave out cuFFT's and cuFFTDx's times\n"
    "  --fused-peers     leave out only cuFFT's. cuFFTDx's need `make bench-cufftdx`.\n"
    "  --standard-peers  time cuFFT only on the shapes of the standard list\n"
    "  --repeats N       timed samples, of which the median is reported (default 7)\n"
    "  --describe        print each plan, and each way that cuFFT was tried, on stderr\n"
    "  --format FORMAT   table (the default) or csv, on stdout\n"
    "  --csv FILE        also write CSV to FILE\n"
    "\n"
    "The exit status is 1 if tcFFT refused a problem, failed, or missed its error bound.\n";

static const char ANY_OPTION[] = "window,out-window,pad,crop,ifftshift,fftshift,in-planar,"
                                 "out-planar,flag,power";

enum { MOST_MISSES = 1000 };

// What chooses the rows, before it is applied.
typedef struct {
    const char *list, *formats, *kinds, *options;
    long long sample, seed, batch, call_points, min_points, max_points;
    tcfftPrecision precision;
    int turn; // of the options
    bool names;
} selection;

static long long take_count(const char *option, long long least, long long most) {
    long long count = 0;
    const char *rest = scan_count(optarg, &count);
    if (!rest || *rest || count < least || count > most)
        fail("--%s is '%s', but must be a whole number from %lld to %lld", option, optarg, least,
             most);
    return count;
}

static bool has_word(const char *words, const char *wanted) {
    char word[MAX_NAME];
    for (int i = 0; i < count_words(words); i++) {
        copy_word(word, words, i);
        if (strcasecmp(word, wanted) == 0)
            return true;
    }
    return false;
}

static const char *take_words(const char *option, const char *known, const char *also) {
    char word[MAX_NAME];
    for (int i = 0; i < count_words(optarg); i++) {
        copy_word(word, optarg, i);
        if (!has_word(known, word))
            fail("--%s is '%s', but must be %ssome of %s", option, optarg, also, known);
    }
    return optarg;
}

static tcfftPrecision take_precision(void) {
    if (!has_word("half,single", optarg))
        fail("--precision is '%s', but must be half or single", optarg);
    return has_word("half", optarg) ? TCFFT_PRECISION_HALF : TCFFT_PRECISION_SINGLE;
}

static void read_options(bench_program program, int argc, char **argv, bench_options *options,
                         selection *chosen) {
    static const struct option known[] = {{"list", 1, NULL, 'l'},
                                          {"sample", 1, NULL, 's'},
                                          {"seed", 1, NULL, 'S'},
                                          {"format", 1, NULL, 'f'},
                                          {"precision", 1, NULL, 'e'},
                                          {"kind", 1, NULL, 'k'},
                                          {"options", 1, NULL, 'o'},
                                          {"min-points", 1, NULL, 'm'},
                                          {"max-points", 1, NULL, 'M'},
                                          {"batch", 1, NULL, 'b'},
                                          {"call-points", 1, NULL, 'p'},
                                          {"names", 0, NULL, 'N'},
                                          {"in-place", 0, NULL, 'i'},
                                          {"no-peers", 0, NULL, 'n'},
                                          {"standard-peers", 0, NULL, 'P'},
                                          {"repeats", 1, NULL, 'r'},
                                          {"describe", 0, NULL, 'd'},
                                          {"csv", 1, NULL, 'c'},
                                          {"fused-peers", 0, NULL, 'F'},
                                          {"help", 0, NULL, 'h'},
                                          {0}};
    for (int letter, index = 0; (letter = getopt_long(argc, argv, "h", known, &index)) != -1;) {
        const char *name = known[index].name;
        long long *count = letter == 'm'   ? &chosen->min_points
                           : letter == 'M' ? &chosen->max_points
                           : letter == 'b' ? &chosen->batch
                           : letter == 'p' ? &chosen->call_points
                                           : NULL;
        if (count)
            *count = take_count(name, 1, MAX_CALL_POINTS);
        else if (letter == 's')
            chosen->sample = take_count(name, 1, 10000);
        else if (letter == 'S')
            chosen->seed = take_count(name, 0, MAX_CALL_POINTS);
        else if (letter == 'r')
            options->samples = (int)take_count(name, 1, MAX_SAMPLES);
        else if (letter == 'l')
            chosen->list = optarg;
        else if (letter == 'f' && has_word("table,csv", optarg))
            options->csv_on_stdout = has_word("csv", optarg);
        else if (letter == 'f')
            chosen->formats =
                take_words(name, "fp16,bf16,fp32,int8,uint8,int16,int4", "table, csv or ");
        else if (letter == 'e')
            chosen->precision = take_precision();
        else if (letter == 'k')
            chosen->kinds = take_words(name, "c2c,r2c,c2r", "");
        else if (letter == 'o')
            chosen->options = strcmp(optarg, "any") == 0 ? ANY_OPTION : optarg;
        else if (letter == 'n' || letter == 'P')
            options->peers = letter == 'n' ? PEERS_NOWHERE : PEERS_ON_STANDARD_SHAPES;
        else if (letter == 'F')
            options->peers = PEERS_FUSED;
        else if (letter == 'c')
            options->csv_path = optarg;
        else if (letter == 'h')
            exit(printf("%s\n%s\n%s", USAGES[program], PROBLEM_SYNTAX, OPTIONS) < 0);
        else if (letter == '?')
            fail("see --help");
        chosen->names |= letter == 'N';
        options->in_place |= letter == 'i';
        options->describe |= letter == 'd';
    }
}

static bool passes_filters(const test_job *job, const selection *chosen) {
    long long points = (long long)shape_points(job_shape(job));
    const char kind[] = {job_is_real(job, INPUT_SIDE) ? 'r' : 'c', '2',
                         job_is_real(job, OUTPUT_SIDE) ? 'r' : 'c', '\0'};
    return points >= chosen->min_points && points <= chosen->max_points &&
           (!chosen->kinds || has_word(chosen->kinds, kind)) &&
           (!chosen->formats || has_word(chosen->formats, format_name(job->problem.inputFormat)));
}

// Planes and power need complex values, and a shift a whole axis.
static bool options_apply(const test_job *job) {
    bool halved = job_rank(job) == 1 && job->problem.type != TCFFT_C2C;
    bool real_in = job_is_real(job, INPUT_SIDE);
    bool real_out = job_is_real(job, OUTPUT_SIDE);
    return !(real_in && job_has(job, TCFFT_PLANAR_INPUT)) &&
           !(real_out && job_has(job, TCFFT_PLANAR_OUTPUT | TCFFT_POWER)) &&
           !(halved && job_has(job, real_in ? TCFFT_FFTSHIFT_OUTPUT : TCFFT_IFFTSHIFT_INPUT));
}

// With the next of the options that applies to it, if there are any. None does to a job or a chain.
static bench_row *copy_row(row_list *list, const bench_row *row, const char *options, int *turn) {
    if (options && strcmp(row->name, row->text) != 0)
        return NULL;
    for (int tries = options ? count_words(options) : 1; tries > 0; tries--) {
        char text[2 * MAX_NAME];
        int length = snprintf(text, MAX_NAME, options ? "%s:" : "%s", row->name);
        if (options)
            copy_word(text + length, options, (*turn)++ % count_words(options));
        bench_problem problem = options ? parse_problem(text) : row->parts[0];
        if (options && !options_apply(&problem.job))
            continue;
        add_rows(list, text);
        list->rows[list->count - 1].fills_larger_side = row->fills_larger_side;
        list->rows[list->count - 1].target = options ? (row_target){0} : row->target;
        return &list->rows[list->count - 1];
    }
    return NULL;
}

static void choose_batch(bench_problem *part, bool fills_larger_side, const selection *chosen) {
    long long batch = chosen->batch ? chosen->batch : part->job.problem.batch[0];
    if (!batch && problem_has_data(part))
        batch = chosen->call_points * (fills_larger_side ? 1 : 2) /
                problem_numbers(part, fills_larger_side);
    problem_set_batch(part, batch ? batch : 1);
}

// Frees `all`.
static void keep_chosen(row_list *kept, row_list *all, selection *chosen) {
    for (size_t i = 0; i < all->count; i++) {
        bench_row *row = passes_filters(&all->rows[i].parts[0].job, chosen)
                             ? copy_row(kept, &all->rows[i], chosen->options, &chosen->turn)
                             : NULL;
        if (row && row->part_count > 1 && chosen->batch)
            fail("--batch does not apply to %s, whose parts have batches of their own", row->name);
        for (int part = 0; row && part < row->part_count; part++) {
            tcfftProblem *problem = &row->parts[part].job.problem;
            if (problem->precision == TCFFT_PRECISION_AUTO)
                problem->precision = chosen->precision;
            choose_batch(&row->parts[part], row->fills_larger_side, chosen);
        }
    }
    free_rows(all);
}

static void keep_sample(row_list *kept, selection *chosen) {
    test_random random = {(uint64_t)chosen->seed};
    size_t wanted = kept->count + (size_t)chosen->sample;
    for (long long i = 0, misses = 0; kept->count < wanted; i++) {
        size_t before = kept->count;
        row_list drawn = {0};
        if (chosen->list && is_target_list(chosen->list))
            add_drawn_target(&drawn, chosen->list, &random);
        else
            add_drawn_row(&drawn, &random, i, chosen->kinds ? chosen->kinds : "c2c,r2c,c2r",
                          chosen->formats ? chosen->formats : "fp16,fp32");
        keep_chosen(kept, &drawn, chosen);
        misses = kept->count > before ? 0 : misses + 1;
        if (misses == MOST_MISSES)
            fail("the filters leave no problem of %d that --sample drew", MOST_MISSES);
    }
}

// For a list that has FP16 only, whose name goes unsaid.
static void restate_in_formats(row_list *list, const char *formats) {
    row_list restated = {0};
    for (size_t i = 0; i < list->count; i++)
        for (int word = 0; word < count_words(formats); word++) {
            char text[2 * MAX_NAME];
            copy_word(text, formats, word);
            bool is_usual = has_word("fp16", text);
            (void)snprintf(text + strlen(text), MAX_NAME, ":%s", list->rows[i].name);
            add_rows(&restated, is_usual ? list->rows[i].name : text);
        }
    free_rows(list);
    *list = restated;
}

static void print_names(const row_list *list) {
    for (const bench_row *row = list->rows; row < list->rows + list->count; row++)
        printf("%s %lld\n", row->name, row->parts[0].job.problem.batch[0]);
}

static void check_planning(selection *chosen, bool has_extras) {
    if (has_extras || chosen->options)
        fail("--list planning takes neither problems nor --describe");
    chosen->formats = chosen->formats ? chosen->formats : "fp16";
    if (count_words(chosen->formats) > 1)
        fail("--list planning takes one format");
}

// A sample takes the place of these two lists, and follows any other.
static void add_chosen_list(row_list *all, const char *name, bool samples) {
    if (samples && (is_target_list(name) || strcmp(name, "planning") == 0))
        return;
    if (is_target_list(name))
        add_targets(all, name);
    else if (!add_list(all, name))
        fail("--list is '%s', but must be one of the lists in --help", name);
}

bench_options parse_options(bench_program program, int argc, char **argv) {
    static const char *const usual_lists[] = {"standard", "jobs", "accuracy"};
    static const measurement measures[] = {THROUGHPUT, JOBS, ACCURACY};
    bench_options options = {measures[program], .samples = DEFAULT_SAMPLES};
    selection chosen = {.seed = 1};
    read_options(program, argc, argv, &options, &chosen);
    bool usual = !chosen.list && !chosen.sample && optind == argc;
    const char *list = usual ? usual_lists[program] : chosen.list ? chosen.list : "";
    if (program == TCFFT_BENCH && has_word("small,planning", list))
        options.measure = has_word("small", list) ? LATENCY : PLANNING;
    bool is_brief = options.measure == LATENCY || options.measure == PLANNING;
    if (options.in_place && is_brief)
        fail("--in-place does not apply to --list %s", list);
    if (options.measure == PLANNING)
        check_planning(&chosen, optind < argc || options.describe);
    if (!chosen.call_points || is_brief)
        chosen.call_points = is_brief ? 0 : program == TCFFT_ACCURACY ? 1 << 16 : 1 << 27;
    if (!chosen.max_points)
        chosen.max_points = !usual || program != TCFFT_ACCURACY ? MAX_CALL_POINTS
                            : processor_is_gpu()                ? 1 << 24
                                                                : 1 << 20;
    row_list all = {0};
    if (usual || chosen.list)
        add_chosen_list(&all, list, chosen.sample);
    if (chosen.formats && has_word("small,planning", list))
        restate_in_formats(&all, chosen.formats);
    for (int i = optind; i < argc; i++)
        add_rows(&all, argv[i]);
    keep_chosen(&options.list, &all, &chosen);
    keep_sample(&options.list, &chosen);
    if (!options.list.count)
        fail("the filters leave no problem to run");
    if (chosen.names) {
        print_names(&options.list);
        free_rows(&options.list);
        exit(fflush(stdout) != 0);
    }
    return options;
}

peer_choice peers_of_row(const bench_options *options, const bench_row *row) {
    if (options->peers != PEERS_ON_STANDARD_SHAPES)
        return options->peers;
    row_list standard = {0};
    add_list(&standard, "standard");
    bool wanted = false;
    for (size_t i = 0; i < standard.count; i++)
        wanted |= strcmp(standard.rows[i].name, row->name) == 0;
    free_rows(&standard);
    return wanted ? PEERS_EVERYWHERE : PEERS_NOWHERE;
}
