VERSION := $(shell sed -n 's|^  <version>\(.*\)</version>|\1|p' pom.xml)
MVN := mvn --batch-mode --no-transfer-progress -Djansi.noreset=true
JAR := build/lib/sadvise/sadvise.jar
LAUNCHER := build/bin/sadvise
ARCHIVE := build/lib/sadvise/sadvise.jsa
JAVA_SOURCES := pom.xml $(shell find java/src/main docs/rules config -type f)
SHELL_SCRIPTS := .ci/run $(wildcard java/launcher/*) $(shell grep -rlE '^\#!/bin/(ba)?sh|^\# shellcheck' scripts)
PYTHON_SCRIPTS := $(wildcard scripts/*.py) $(shell grep -rlI '^\#!/usr/bin/env python3' scripts)
BLACK := black --quiet --line-length 120

.PHONY: all demo test checks lint format bench clean
all: $(JAR) $(LAUNCHER) $(ARCHIVE)

include native/native.mk
include packaging/packaging.mk

# Each starts a second make, which finds the JDK that has just been installed.
demo:
	@scripts/install-packages build slurm
	@$(MAKE) --no-print-directory --silent all
	@scripts/demo

test:
	@scripts/install-packages build slurm test
	@$(MAKE) --no-print-directory --jobs=2 checks

# Tests on a real Slurm mostly wait, so two classes run at once. The order starts the longest of them early.
checks: all lint test-native
	$(MVN) spotless:check test -DexcludedGroups=alone -DforkCount=2 -Dsurefire.runOrder=reversealphabetical
	$(MVN) surefire:test -Dgroups=alone -Dsurefire.rerunFailingTestsCount=1

lint: lint-native
	shellcheck --external-sources $(SHELL_SCRIPTS)
	$(BLACK) --check --diff $(PYTHON_SCRIPTS)
	pyflakes3 $(PYTHON_SCRIPTS)
	luacheck --quiet --config java/luacheckrc java/src/main/resources

# Each prints its table, and fails if it misses a target. They want a quiet machine, and about a quarter of an hour.
bench: all
	@status=0; for each in hook site watch check replay report; do scripts/bench-$$each || status=1; done; exit $$status

format:
	$(BLACK) $(PYTHON_SCRIPTS)
	$(MVN) --quiet spotless:apply
	clang-format -i $(wildcard native/*/*.[ch])

# Built apart from the tests, so that their compiler, which runs the checks, never finds its work already done.
$(JAR): $(JAVA_SOURCES)
	@echo "Building the Java advisor"
	@$(MVN) --quiet -Dquick -Dmaven.test.skip -Dmaven.directory=build/maven-quick package
	@touch $@

$(LAUNCHER): java/launcher/sadvise.in java/launcher/submit java/launcher/sadvise-sstat
	@mkdir -p $(@D)
	@install -D -t build/lib/sadvise java/launcher/submit java/launcher/sadvise-sstat
	@sed 's|@JAVA@|$(JDK)/bin/java|' $< >$@
	@chmod 755 $@

# A class-data archive halves the JVM's start. It is tied to the jars' paths, so an installed tree makes its own.
$(ARCHIVE): $(JAR) $(JNI_LIBRARIES) java/launcher/make-archive
	@java/launcher/make-archive $(JDK)/bin/java $(@D)

clean:
	rm -rf build
