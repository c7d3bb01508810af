# The released ABI. Run "make abi-record" for a release: it only ever adds to the record.
.PHONY: test-abi abi-record
ifeq ($(filter deps,$(MAKECMDGOALS))$(SANITIZE),)
test: test-abi
endif

test-abi: $(EMU_FILES) ## Checks the libraries against the released ABI
	@CC='$(CC)' tests/abi/check include $^
	@CC='$(CC)' tests/abi/check-breaks

abi-record: test-abi ## Adds to the record of the released ABI
	CC='$(CC)' tests/abi/describe $(ALL_PRODUCTS:%=include/%.h) > tests/abi/released.txt
