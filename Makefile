# SPDX-License-Identifier: GPL-2.0-only
# "make" builds the module; "make help" lists the rest.

KDIR ?= /lib/modules/$(shell uname -r)/build
RIG := tools/testing/rig

.PHONY: modules clean help demo check stress bench coverage kunit kernels lint format

modules:
	@test -d "$(KDIR)" || { echo "There are no kernel headers in $(KDIR). Install them, set" \
		"KDIR=, or try the driver in a guest with 'make demo'." >&2; exit 1; }
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

# kbuild would also clean inside build/, so that goes first.
clean:
	rm -rf build
	if [ -d "$(KDIR)" ]; then $(MAKE) -C "$(KDIR)" M="$(CURDIR)" clean; fi

help:
	@echo 'make [KDIR=DIR]                  build the module'
	@echo 'make -C tools [install]          build the library and the command'
	@echo 'make install [PREFIX=DIR]        install all three, and the udev rule'
	@echo 'make uninstall                   remove them'
	@echo 'make deb | rpm                   build packages in build/packages'
	@echo 'make demo                        compile a kernel, and run it in a guest'
	@echo 'make check [SUITES="NAME..."]    run the linters and the tests'
	@echo 'make stress [SUITES="NAME..."]   run the long tests'
	@echo 'make bench [ROWS="NAME..."]      count the cost of each operation'
	@echo 'make coverage                    measure the lines that the tests run'
	@echo 'make htmldocs                    build the manual'
	@echo 'make kunit [FILTER=GLOB]         run the unit tests'
	@echo 'make kernels                     build for each kernel, compiler and architecture'
	@echo 'make lint [FILES="PATH..."]      run the linters'
	@echo 'make format [FILES="PATH..."]    format the C code'

demo:
	@tools/testing/demo.sh

check:
	@$(RIG)/run-suites suites $(SUITES)

stress:
	@$(RIG)/run-suites stress $(SUITES)

# It takes its variables from the environment.
bench:
	@tools/testing/bench/run

coverage:
	@$(RIG)/coverage $(SUITES)

kunit:
	@$(RIG)/kunit $(if $(FILTER),'$(FILTER)')

kernels:
	@$(RIG)/kernels

lint:
	@$(RIG)/lint $(FILES)

format:
	@$(RIG)/format $(FILES)

-include tools/packaging/packaging.mk
-include Documentation/docs.mk
