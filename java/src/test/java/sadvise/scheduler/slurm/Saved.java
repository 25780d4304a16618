package sadvise.scheduler.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;

/** What a saved history reads as. */
record Saved(List<JobRecord> jobs, ReadSummary summary) {
    static Saved read(String text) throws InputException {
        return read(text.getBytes(UTF_8), null);
    }

    static Saved read(byte[] bytes, @Nullable List<String> columns) throws InputException {
        List<JobRecord> jobs = new ArrayList<>();
        return new Saved(jobs, SavedHistory.readJobs("jobs.txt", new ByteArrayInputStream(bytes), columns, jobs::add));
    }

    /** The run of a text that holds one, and no odd row. */
    static Run only(String text) throws InputException {
        Saved saved = read(text);
        assertThat(saved.summary().firstProblem()).isEmpty();
        assertThat(saved.runs()).hasSize(1);
        return saved.runs().get(0);
    }

    List<Run> runs() {
        return jobs.stream().map(JobRecord::run).toList();
    }
}
