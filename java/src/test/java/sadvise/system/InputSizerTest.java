package sadvise.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
