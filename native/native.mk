# The shim, the host and the epilog. The Makefile includes this, and gives it VERSION and JAR.

# The JDK whose jni.h is used.
JDK ?= $(patsubst %/bin/javac,%,$(realpath $(shell command -v javac)))
# The Java that the host tries first, and where the programs go. The RPM has its own of both.
RUNTIME_JAVA_HOME = $(JDK)
NATIVE_OUT = build
CFLAGS ?= -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
NATIVE_FLAGS = -std=gnu11 -D_GNU_SOURCE -Inative -isystem $(JDK)/include -isystem $(JDK)/include/linux \
	-DSADVISE_VERSION='"$(VERSION)"' -DBUILD_JAVA_HOME='"$(RUNTIME_JAVA_HOME)"' \
	-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wmissing-prototypes -Wvla -Werror $(CPPFLAGS)
# Bound at load, because the shim's file reader must never enter the dynamic linker.
NATIVE_LINK = -Wl,-z,relro,-z,now $(LDFLAGS)

SHIM := $(NATIVE_OUT)/lib/sadvise.so
FILTER := $(NATIVE_OUT)/lib/cli_filter_sadvise.so
HOST := $(NATIVE_OUT)/bin/sadvised
EPILOG := $(NATIVE_OUT)/lib/sadvise/sadvise-epilog
JNI_LIBRARIES := build/lib/sadvise/native/libjnidispatch.so build/lib/sadvise/native/libsqlitejdbc.so

SHARED_SOURCES := $(wildcard native/framing/*.c native/site/*.c)
SHIM_SOURCES := $(SHARED_SOURCES) $(wildcard native/shim/*.c)
HOST_SOURCES := $(SHARED_SOURCES) $(wildcard native/host/*.c)
EPILOG_SOURCES := $(SHARED_SOURCES) $(wildcard native/epilog/*.c)
NATIVE_HEADERS := $(wildcard native/*/*.h)

.PHONY: native native-programs
all: native
native: native-programs $(JNI_LIBRARIES)
native-programs: $(SHIM) $(FILTER) $(HOST) $(EPILOG)

$(NATIVE_OUT)/native/%.o: native/%.c $(NATIVE_HEADERS) native/native.mk pom.xml
	@mkdir -p $(@D)
	@$(CC) $(NATIVE_FLAGS) $(CFLAGS) -fPIC -c $< -o $@

$(SHIM): $(SHIM_SOURCES:%.c=$(NATIVE_OUT)/%.o) native/shim/exports.map
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -shared -Wl,--version-script=native/shim/exports.map $(NATIVE_LINK) -o $@ $(filter %.o,$^)

# A link, not a copy: with both roles on, they must be one library in memory.
$(FILTER): | $(SHIM)
	ln -sf $(notdir $(SHIM)) $@

$(HOST): $(HOST_SOURCES:%.c=$(NATIVE_OUT)/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -pie -pthread $(NATIVE_LINK) -o $@ $^ -ldl

$(EPILOG): $(EPILOG_SOURCES:%.c=$(NATIVE_OUT)/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -pie $(NATIVE_LINK) -o $@ $^

# Unpacked now, or each library would write its own to /tmp at every start.
MACHINE := $(shell uname -m)
SQLITE_MACHINE := $(MACHINE:ppc64le=ppc64)
unpack = mkdir -p $(@D) build/native/unpacked && cd build/native/unpacked && \
	$(JDK)/bin/jar xf "$$(ls -t "$(CURDIR)/$(dir $(JAR))"$(1) | head -1)" $(2) && install -m 644 $(2) "$(CURDIR)/$@"

build/lib/sadvise/native/libjnidispatch.so: pom.xml | $(JAR)
	@$(call unpack,jna-[0-9]*.jar,com/sun/jna/linux-$(subst _,-,$(MACHINE))/$(@F))

build/lib/sadvise/native/libsqlitejdbc.so: pom.xml | $(JAR)
	@$(call unpack,sqlite-jdbc-*.jar,org/sqlite/native/Linux/$(SQLITE_MACHINE)/$(@F))

.PHONY: test-native lint-native fuzz-native
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Everything but what needs Slurm or a JVM around it, which the end-to-end tests cover.
TESTED_SOURCES := $(SHARED_SOURCES) native/host/quota.c \
	$(addprefix native/shim/,descriptors.c files.c input_size.c paths.c reply.c report.c request.c settings.c terminal.c)

build/native/run-tests: $(TESTED_SOURCES) $(wildcard native/tests/*_test.c) native/tests/check.c $(NATIVE_HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(NATIVE_FLAGS) $(SANITIZE) -pthread $(NATIVE_LINK) -o $@ $(filter %.c,$^) -lutil

test-native: build/native/run-tests
	@$<

lint-native:
	clang-format --dry-run --Werror native/*/*.[ch]
	cppcheck --quiet --error-exitcode=1 --enable=warning,portability,performance --std=c11 --inline-suppr \
		-Inative -D_GNU_SOURCE -DSADVISE_VERSION='""' -DBUILD_JAVA_HOME='""' $(sort $(SHIM_SOURCES) $(HOST_SOURCES) $(EPILOG_SOURCES))

# Needs clang and libclang-rt-dev. Finds and the growing corpus stay in build/native/fuzz.
FUZZ_SECONDS ?= 600
build/native/fuzzer: native/tests/fuzz.c $(SHARED_SOURCES) native/shim/reply.c native/shim/settings.c $(NATIVE_HEADERS)
	@mkdir -p $(@D)
	@clang $(NATIVE_FLAGS) $(SANITIZE) -fsanitize=fuzzer -o $@ $(filter %.c,$^)

fuzz-native: build/native/fuzzer
	@mkdir -p build/native/fuzz/corpus
	nice $< -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=5 -dict=native/tests/fuzz.dict \
		-artifact_prefix=build/native/fuzz/ build/native/fuzz/corpus
