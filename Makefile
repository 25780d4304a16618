VERSION := $(shell sed -n 's|^  <version>\(.*\)</version>|\1|p' pom.xml)
MVN := mvn --batch-mode --no-transfer-progress -Dstyle.color=never
JAR := build/lib/sadvise/sadvise.jar
LAUNCHER := build/bin/sadvise
ARCHIVE := build/lib/sadvise/sadvise.jsa
JAVA_SOURCES := pom.xml $(shell find java/src/main docs/rules config -type f)
SHELL_SCRIPTS := .ci/run $(wildcard java/launcher/*) $(shell grep -rlE '^\#!/bin/(ba)?sh|^\# shellcheck' scripts)

.PHONY: all demo test checks lint format clean
all: $(JAR) $(LAUNCHER) $(ARCHIVE)

include native/native.mk

# Each starts a second make, which finds the JDK that has just been installed.
demo:
	@scripts/install-packages build slurm
	@$(MAKE) --no-print-directory --silent all
	@scripts/demo

test:
	@scripts/install-packages build slurm test
	@$(MAKE) --no-print-directory checks

checks: all lint test-native
	$(MVN) spotless:check test

lint: lint-native
	shellcheck --external-sources $(SHELL_SCRIPTS)

format:
	$(MVN) --quiet spotless:apply
	clang-format -i $(wildcard native/*/*.[ch])

# Built apart from the tests, so that their compiler, which runs the checks, never finds its work already done.
$(JAR): $(JAVA_SOURCES)
	@echo "Building the Java advisor"
	@$(MVN) --quiet -Dquick -Dmaven.test.skip -Dmaven.directory=build/maven-quick package
	@touch $@

$(LAUNCHER): java/launcher/sadvise.in java/launcher/submit
	@mkdir -p $(@D)
	@install -D java/launcher/submit build/lib/sadvise/submit
	@sed 's|@JAVA@|$(JDK)/bin/java|' $< >$@
	@chmod 755 $@

# A class-data archive halves the JVM's start. It is tied to the jars' paths, so an installed tree makes its own.
$(ARCHIVE): $(JAR) $(JNI_LIBRARIES) java/launcher/make-archive
	@java/launcher/make-archive $(JDK)/bin/java $(@D)

clean:
	rm -rf build
