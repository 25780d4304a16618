# Installing, the .deb, the RPM and the tarball. The Makefile includes this after native.mk.

PREFIX ?= /usr/local
DESTDIR ?=
SHELL_SCRIPTS += $(shell grep -rlE '^\#!/bin/(ba)?sh|^\# shellcheck' packaging)

.PHONY: install uninstall deb rpm tarball
# Through the environment, so that no character in a path needs quoting.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: all
	@packaging/install-tree $(JDK)/bin/java

uninstall:
	@packaging/install-tree --undo

deb: all
	@packaging/make-deb $(JDK)/bin/java $(VERSION)

# It compiles the native programs again, for the C library and the Java of EL.
rpm: $(JAR) $(JNI_LIBRARIES)
	+@packaging/make-rpm $(JDK)/bin/java $(VERSION) $(CFLAGS)

tarball: $(JAR) $(JNI_LIBRARIES)
	@packaging/make-tarball $(JDK)/bin/java $(VERSION)
