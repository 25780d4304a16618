VERSION := $(shell sed -n 's|^  <version>\(.*\)</version>|\1|p' pom.xml)
MVN := mvn --batch-mode --no-transfer-progress
JAR := build/lib/sadvise/sadvise.jar
JAVA_SOURCES := pom.xml $(shell find java/src/main docs/rules config -type f)

.PHONY: all clean
all: $(JAR)

-include native/native.mk

$(JAR): $(JAVA_SOURCES)
	$(MVN) --quiet -Dquick -Dmaven.test.skip package
	@touch $@

clean:
	rm -rf build
