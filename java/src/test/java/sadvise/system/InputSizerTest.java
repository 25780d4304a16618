package sadvise.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.job.InputPathSize;

/** The same cases as the shim's input_size_test.c. */
class InputSizerTest {
    @TempDir
    Path home;

    private void write(String name, int bytes) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        Files.write(home.resolve(name), new byte[bytes]);
    }

    private List<String> sizes(String... patterns) {
        return InputSizer.sizesOf(
                        Stream.of(patterns).map(pattern -> home + "/" + pattern).toList())
                .stream()
                .map(size -> size.complete() ? Long.toString(size.bytes()) : "incomplete")
                .toList();
    }

    @Test
    void directoriesAndPatternsAreSummedThroughLinksWithoutHiddenFiles() throws IOException {
        write("d/a.fq", 1);
        write("d/b.txt", 2);
        write("d/e/c.fq", 4);
        write("d/.git", 8);
        Files.createSymbolicLink(home.resolve("d/link.fq"), Path.of("e/c.fq"));
        Files.createSymbolicLink(home.resolve("d/broken"), Path.of("none"));
        assertThat(sizes("d", "d/*.fq", "*/*/c*q", "d/*.bam", "none/*", "d/a.fq/x"))
                .containsExactly("11", "5", "4", "-1", "-1", "-1");
    }

    @Test
    void aQuestionMarkCountsOnlyTheLargestMatch() throws IOException {
        write("d/s1/a", 1);
        write("d/s1/b", 2);
        write("d/s2/a", 4);
        write("d/s2/b", 8);
        assertThat(sizes("d/s?", "d/s?/a", "d/*/?", "d/t?")).containsExactly("12", "4", "10", "-1");
    }

    @Test
    void theLatestChangeIsReported() throws IOException {
        write("d/a", 1);
        write("d/b", 1);
        Files.setLastModifiedTime(home.resolve("d/a"), FileTime.fromMillis(9000));
        Files.setLastModifiedTime(home.resolve("d/b"), FileTime.fromMillis(5000));
        assertThat(InputSizer.sizesOf(List.of(home + "/d", home + "/d/b", home + "/none")))
                .extracting(InputPathSize::modified)
                .containsExactly(9L, 5L, 0L);
    }

    @Test
    void aLoopOrTooManyEntriesLeaveADirectoryIncomplete() throws IOException {
        write("loop/a", 1);
        Files.createSymbolicLink(home.resolve("loop/again"), Path.of("."));
        for (int i = 0; i < 2000; i++) {
            write("many/" + i, 0);
        }
        assertThat(sizes("many")).containsExactly("0");
        assertThat(sizes("loop", "many", "loop/a")).containsExactly("incomplete", "incomplete", "1");
    }
}
