package sadvise.scheduler.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.TimeLimit;
import sadvise.scheduler.slurm.accounting.ReadSummary;

class SavedHistoryTest {
    private static final String HEADER =
            "JobID|User|JobName|State|Start|Elapsed|Timelimit|NTasks|AllocTRES|TotalCPU|MaxRSS";
    private static final String ROWS = """
            70|ana|café|COMPLETED|2025-02-03T10:00:00|01:00:00|04:00:00||cpu=4,mem=8G,node=1|03:00:00|
            70.batch||batch|COMPLETED|2025-02-03T10:00:00|01:00:00||1|cpu=4,mem=8G,node=1|00:01.500|10M
            70.0||solve|COMPLETED|2025-02-03T10:00:00|01:00:00||2|cpu=4,mem=8G,node=1|02:59:58|1.50G
            71|ben|fold|TIMEOUT|2025-02-04T10:00:00|04:00:10|04:00:00||cpu=1,mem=1G,node=1|03:59:00|
            """;
    private static final String TEXT = HEADER + "\n" + ROWS;

    static Stream<String> sameHistory() {
        String quoted = TEXT.lines()
                .map(line -> "\"" + line.replace("|", "\",\"") + "\"\n")
                .collect(Collectors.joining());
        return Stream.of(
                TEXT.replace("\n", "\r\n"),
                TEXT.replace("\n", "\r"),
                "\ufeff" + TEXT,
                TEXT.strip(),
                TEXT.replace("\n", "|\n"),
                TEXT.replace("|", "|#"),
                TEXT.replace("|", "\u001f"),
                TEXT.replace("|", "\t"),
                TEXT.replace("|", " | "),
                TEXT.replace("|", ";"),
                TEXT.replace("|", ","),
                quoted,
                TEXT.replace("|", ";").replace("1.50G", "1,50G").replace("01.500", "01,5"),
                TEXT.replace("|", ";").replace(";\n", "\n"),
                "Jobs of February;;;\n\n" + TEXT.replace("|", ";").replace("\n71", "\n;;;;;;;;;;\n\n71"),
                "$ sacct -P -o User,JobID,State\n" + TEXT,
                "sep=;\n" + TEXT.replace("|", ";"),
                HEADER.toUpperCase(Locale.ROOT) + "\n" + ROWS,
                HEADER.replace("JobID", "Job ID").replace("JobName", "job_name") + "\n" + ROWS,
                TEXT.replace("70.0|", "70|"),
                TEXT.replace("T10:00:00", " 10:00:00"),
                TEXT.replace("T10:00:00", "T12:00:00+02:00"),
                TEXT.replaceAll("2025-02-0(.)T", "$1 Feb 2025 "),
                TEXT.replace("2025-02-03T10:00:00", "45691.4166666667"),
                TEXT.replace("|10M", "|10,485,760"),
                TEXT.replace("|10M", "|1.048576E+07"),
                TEXT.replace("|", "\u00a0| "),
                TEXT.replace("ana", "\u001b[01;31m\u001b[Kana\u001b[m"),
                TEXT + TEXT,
                ROWS + HEADER + "\n");
    }

    @ParameterizedTest
    @MethodSource("sameHistory")
    void readsAFileHoweverItWasSaved(String text) throws InputException {
        Saved saved = Saved.read(text);
        assertThat(saved.summary().firstProblem()).isEmpty();
        assertThat(saved.runs()).isEqualTo(Saved.read(TEXT).runs());
    }

    @Test
    void readsTheFiguresWithTimesInUtc() throws InputException {
        Run run = Saved.read(TEXT).runs().get(0);
        assertThat(run.name()).isEqualTo("café");
        assertThat(run.end()).isEqualTo("2025-02-03T11:00:00Z");
        assertThat(run.allocation()).isEqualTo(new Allocation(4, 1, 0, Memory.ofGib(8), TimeLimit.ofMinutes(240)));
        assertThat(run.usage().peak()).isEqualTo(Memory.ofMib(3082));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
    void readsOtherEncodings(String encoding) throws InputException {
        assertThat(Saved.read(TEXT.getBytes(Charset.forName(encoding)), null).runs())
                .isEqualTo(Saved.read(TEXT).runs());
    }

    @Test
    void readsGzipAndSaysWhenItIsCutShort() throws IOException, InputException {
        String many = TEXT
                + IntStream.range(100, 20_000)
                        .mapToObj(id -> id + "|ana|x|COMPLETED|Unknown|00:01:00|||||\n")
                        .collect(Collectors.joining());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(many.getBytes(UTF_8));
        }
        assertThat(Saved.read(bytes.toByteArray(), null).runs()).hasSize(19_902);
        Saved half = Saved.read(Arrays.copyOf(bytes.toByteArray(), bytes.size() / 2), null);
        assertThat(half.runs()).hasSizeBetween(5_000, 15_000);
        assertThat(half.summary().notes().get(0)).contains("cut short");
    }

    @Test
    void countsALastRowThatIsCutOff() throws InputException {
        Saved saved = Saved.read(TEXT.substring(0, TEXT.length() - 20));
        assertThat(saved.runs()).extracting(Run::id).containsExactly("70");
        assertThat(saved.summary().skipped()).isEqualTo(1);
    }

    @Test
    void readsFixedWidthWithItsCutCells() throws InputException {
        List<Run> runs = Saved.read("""
                JobID           JobName      State    Elapsed  AllocTRES     MaxRSS
                ------------ ---------- ---------- ---------- ---------- ----------
                46000001      my résumé OUT_OF_ME+ 10-02:03:+ billing=1+
                46000001.ba+      batch OUT_OF_ME+ 10-02:03:+ cpu=4,mem+        2G
                46000002_100    sweep 2 CANCELLED+   00:00:05 cpu=2,mem+
                46000002_10+      batch  CANCELLED   00:00:05                    3M
                """).runs();
        assertThat(runs).extracting(Run::name).containsExactly("my résumé", "sweep 2");
        assertThat(runs).extracting(Run::state).containsExactly(RunState.OUT_OF_MEMORY, RunState.CANCELLED);
        assertThat(runs).extracting(run -> run.usage().peak()).containsExactly(Memory.ofGib(2), Memory.ofMib(3));
        assertThat(runs.get(0).elapsed()).isEqualTo(Duration.parse("P10DT2H3M"));
    }

    @Test
    void takesColumnsForAFileWithNoHeader() throws InputException {
        List<String> columns = List.of(HEADER.replace("JobName", "jobname%30").split("\\|"));
        assertThat(Saved.read(("# February\n" + ROWS).getBytes(UTF_8), columns).runs())
                .isEqualTo(Saved.read(TEXT).runs());
        assertThat(Saved.read(
                                "1        my job  COMPLETED       \n1.batch   batch  COMPLETED   900M\n"
                                        .getBytes(UTF_8),
                                List.of("JobID", "JobName", "State", "MaxRSS"))
                        .runs())
                .singleElement()
                .satisfies(run -> assertThat(run.usage().peak()).isEqualTo(Memory.ofMib(900)));
    }

    @Test
    void saysWhichColumnsAreMissing() throws InputException {
        assertThat(Saved.read("JobID|User|JobName|State|Submit|Elapsed|Timelimit|AllocTRES|NTasks\n")
                        .summary()
                        .missing())
                .containsExactlyInAnyOrder(ReadSummary.Missing.MEMORY_USED, ReadSummary.Missing.CPU_TIME);
    }

    @Test
    void refusesWhatItCannotReadAndNamesTheCause() {
        assertThatThrownBy(() -> Saved.read(ROWS))
                .hasMessageContaining("jobs.txt has no header")
                .hasMessageContaining("--columns");
        assertThatThrownBy(() -> Saved.read(ROWS.getBytes(UTF_8), List.of("JobID", "State", "Elapsed")))
                .hasMessageContaining("does not have the 3 columns");
        assertThatThrownBy(() -> Saved.read(TEXT.replaceAll("2025-02-0(.)T", "02/0$1/2025 ")))
                .hasMessageContaining("day and month are ambiguous");
        assertThatThrownBy(() -> Saved.read("\n")).hasMessage("jobs.txt is empty");
        assertThatThrownBy(() -> Saved.read("\u007fELF\0\0")).hasMessageContaining("binary");
        assertThatThrownBy(() -> Saved.read("PK\3\4")).hasMessageContaining("save it as CSV");
        assertThatThrownBy(() -> Saved.read("x".repeat(5 << 20))).hasMessageContaining("line 1 is longer than 4 MiB");
    }
}
