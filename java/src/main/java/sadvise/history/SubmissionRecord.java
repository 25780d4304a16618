package sadvise.history;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sadvise.job.CommandSignature;
import sadvise.job.Memory;

/**
 * sadvise's own record of a submission, which accounting cannot rebuild.
 *
 * @param ticket a unique id of this record
 * @param asked what the user's request comes to, defaults included
 * @param advised the figures that advice changed
 * @param applied the figures that sadvise itself set on the job
 * @param jobId empty unless the submitting command reported it; SPANK never sees it
 * @param tasks the size of its array, or 1; 0 for advice that a command gave, with which nothing was submitted
 */
@RecordBuilder
public record SubmissionRecord(
        String ticket,
        String user,
        Instant at,
        String name,
        CommandSignature signature,
        String bodyDigest,
        @Nullable Memory inputs,
        ResourceAmounts asked,
        ResourceAmounts advised,
        ResourceAmounts applied,
        String jobId,
        int tasks)
        implements SubmissionRecordBuilder.With {
    public boolean isSubmission() {
        return tasks > 0;
    }
}
