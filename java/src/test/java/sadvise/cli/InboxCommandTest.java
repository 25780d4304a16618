package sadvise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.config.UserPaths;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.history.SubmissionRecordBuilder;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.lab.InProcess;
import sadvise.scheduler.slurm.SavedHistory;
import sadvise.store.InboxTable;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.store.SubmissionTable;
import sadvise.store.sql.SqliteFile;
import sadvise.sync.HistorySync;

class InboxCommandTest {
    private static final Instant AT = Instant.parse("2025-03-01T08:00:00Z");
    private static final String NOTE = "[{\"part\":\"note\",\"text\":\"about %s\",\"remedy\":\"\"}]";

    @TempDir
    Path home;

    @Test
    void anEntryNamesItsJobOnceTheCommandOrAccountingHasShownIt() throws InputException {
        InProcess sadvise = InProcess.offline(home);
        String source = HistorySync.sourceOf(sadvise.environment());
        List<Run> runs = new ArrayList<>();
        String log = "JobID|User|JobName|State|Submit\n41_2|ana|synced|RUNNING|" + AT.getEpochSecond() + "\n";
        SavedHistory.readJobs("log", new ByteArrayInputStream(log.getBytes(UTF_8)), null, job -> runs.add(job.run()));
        try (Store store = new Store(
                new SqliteFile(new UserPaths(sadvise.environment()).state()), Clock.systemUTC(), line -> {})) {
            store.tryWrite(sql -> {
                        new RunTable(source).put(runs).run(sql);
                        for (String name : List.of("synced", "reported", "unknown")) {
                            new SubmissionTable(source)
                                    .put(record(name, name.equals("reported") ? "77" : ""))
                                    .run(sql);
                            new InboxTable("ana")
                                    .add(name, AT, NOTE.formatted(name), name)
                                    .run(sql);
                        }
                        sql.update(
                                "INSERT INTO inbox (user, subject, at, times, unread, body) VALUES ('ana', 'old', ?, 1, 1, ?)",
                                AT,
                                "sadvise: in text\n");
                    })
                    .join();
        }
        assertThat(sadvise.run("inbox").ok())
                .contains(", job 41\nsadvise: about synced", ", job 77\nsadvise: about reported")
                .containsPattern(":\\d\\d\nsadvise: about unknown")
                .containsPattern(":\\d\\d\nsadvise: in text");
    }

    private static SubmissionRecord record(String name, String jobId) {
        return SubmissionRecordBuilder.builder()
                .ticket(name)
                .user("ana")
                .at(AT)
                .name(name)
                .signature(CommandSignature.UNKNOWN)
                .bodyDigest("")
                .asked(ResourceAmounts.NONE)
                .advised(ResourceAmounts.NONE)
                .applied(ResourceAmounts.NONE)
                .jobId(jobId)
                .tasks(1)
                .build();
    }
}
