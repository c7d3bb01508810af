# Reads the output of nvcc -Xptxas -v for `source`. Passes warnings on, and adds one if the spill
# stores on any architecture exceed `allowance` bytes. That one is an error for the architecture in
# `strict`, such as 90.
/Compiling entry function/ { architecture = $NF }

/bytes spill stores/ && $5 > allowance + 0 {
    is_error = strict && index(architecture, "sm_" strict)
    printf "%s: %s: %d bytes of spill stores for %s, and SPILL_ALLOWANCE is %d; see %s\n",
        source, is_error ? "error" : "warning", $5, architecture, allowance, FILENAME
    failed = failed || is_error
}

!/^ptxas info/ && !/bytes stack frame/ { print }

END { exit failed }
