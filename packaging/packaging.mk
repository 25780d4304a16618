# Installing, the .deb and the tarball. The Makefile includes this after native.mk.

PREFIX ?= /usr/local
DESTDIR ?=
SHELL_SCRIPTS += $(shell grep -rlE '^\#!/bin/(ba)?sh' packaging)

.PHONY: install uninstall deb tarball
# Through the environment, so that no character in a path needs quoting.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: all
	@packaging/install-tree $(JDK)/bin/java

uninstall:
	@packaging/install-tree --undo

deb: all
	@packaging/make-deb $(JDK)/bin/java $(VERSION)

tarball: $(JAR) $(JNI_LIBRARIES)
	@packaging/make-tarball $(JDK)/bin/java $(VERSION)
