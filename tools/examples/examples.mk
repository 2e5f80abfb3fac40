# SPDX-License-Identifier: MIT
# The examples. They are no part of "all", since one of them needs a C++ compiler.

EXAMPLEDIR ?= $(LIBEXECDIR)/neuron-tpb/examples
C_EXAMPLES := $(patsubst %.c,$(O)/%,$(wildcard examples/*.c))
CXX_EXAMPLES := $(patsubst %.cpp,$(O)/%,$(wildcard examples/*.cpp))
EXAMPLES := $(C_EXAMPLES) $(CXX_EXAMPLES)

BUILT += $(EXAMPLES) $(EXAMPLES:=.o)
INSTALLED += $(addprefix "$(DESTDIR)$(EXAMPLEDIR)"/,$(notdir $(EXAMPLES)))

.PHONY: examples install-examples
examples: $(EXAMPLES)

$(O)/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) $(ALL_CPPFLAGS) -std=gnu++17 $(WARNINGS) $(CXXFLAGS) -c -o $@ $<

$(filter-out %/no_library,$(EXAMPLES)): $(LIB_SHARED)

$(C_EXAMPLES): %: %.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter-out %.o,$^)

$(CXX_EXAMPLES): %: %.o
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter-out %.o,$^)

install-examples: examples
	$(INSTALL) -D -t "$(DESTDIR)$(EXAMPLEDIR)" $(EXAMPLES)
