package sadvise.scheduler.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SacctRowSplitterTest {
    private static final String DELIMITER = "<#>";

    private final List<List<String>> rows = new ArrayList<>();

    /** Gives the output in pieces, as a pipe does. */
    private String read(String output, int piece) throws IOException {
        InputStream pipe = new ByteArrayInputStream(output.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int from, int length) {
                return super.read(into, from, Math.min(length, piece));
            }
        };
        return SacctRowSplitter.read(pipe, DELIMITER, 2, row -> rows.add(row.cells()));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 1 << 20})
    void aCellMayHoldAnythingButTheWholeDelimiter(int piece) throws IOException {
        String large = "é<#".repeat(50_000);
        assertThat(read("1<#>a\nb<<#>\n2<#><#>\n3<#>" + large + "<#>\n", piece)).isEmpty();
        assertThat(rows).containsExactly(List.of("1", "a\nb<"), List.of("2", ""), List.of("3", large));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Down for maintenance\n", "Welcome\n2<#>b<#>\n", "2<#>b<#>c<#>\n"})
    void textThatIsNotARowEndsTheReading(String odd) throws IOException {
        assertThat(read("1<#>a<#>\n" + odd, 5)).isEqualTo("is not in the form asked for, at row 2");
        assertThat(rows).containsExactly(List.of("1", "a"));
    }

    @Test
    void aCellWithoutEndIsRefused() {
        assertThatThrownBy(() -> read("x".repeat(17 << 20), 1 << 20)).hasMessage("a cell is over 16 MiB");
    }
}
