# Compiles go through ccache where it is 4.7 or later and can write its folder. CCACHE= turns it off.
ifeq ($(origin CCACHE),undefined)
CCACHE := $(shell { ccache --version | grep -Eq 'version (4\.([7-9]|[1-9][0-9])|[5-9])' && \
	folder=$$(ccache --get-config cache_dir) && mkdir -p "$$folder" && test -w "$$folder" && \
	echo ccache; } 2>/dev/null)
endif

# A compiler's version, unlike its file's time, sees through a wrapper and survives a new install.
export CCACHE_COMPILERCHECK ?= %compiler% --version

# A compiler of several words may have a launcher of its own.
caches = $(if $(word 2,$(1)),,$(CCACHE))
# Debug information names no folder, so that checkouts share their objects.
CACHED_CC = $(if $(call caches,$(CC)),$(CCACHE) $(CC) -fdebug-prefix-map="$$PWD"=.,$(CC))
# nvcc -E shows the code of one architecture only, so ccache must go by the headers themselves.
# It takes -gencode for a -g, and would then tie the result to this folder.
NVCC_CACHE = $(if $(call caches,$(NVCC)),CCACHE_DEPEND=1 CCACHE_NOHASHDIR=1 $(CCACHE))
