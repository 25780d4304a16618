<?xml version="1.0" encoding="UTF-8"?>
<!-- Nextflow, for try-workflows. Not every release has all of its libraries on Maven Central. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sadvise</groupId>
  <artifactId>try-workflows</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nextflow</artifactId>
      <version>24.10.0</version>
    </dependency>
  </dependencies>
</project>
