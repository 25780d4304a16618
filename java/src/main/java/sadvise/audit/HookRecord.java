package sadvise.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.history.SubmissionRecord;
import sadvise.policy.AuditEvent;
import sadvise.store.AuditTables;

/**
 * All that is on record of one submission that reached the service. Its parts have the same time.
 *
 * @param jobId empty until it is known
 * @param submission null if the service died before it was stored
 */
record HookRecord(
        Instant at,
        String name,
        String jobId,
        @Nullable SubmissionRecord submission,
        List<AuditTables.Stored> entries) {

    /** Groups a user's records, oldest first. A refusal is left out, as it made no job. */
    static List<HookRecord> of(List<SubmissionRecord> submissions, List<AuditTables.Stored> entries) {
        record Key(Instant at, String name) {}
        Map<Key, List<AuditTables.Stored>> byCall = entries.stream()
                .filter(entry -> entry.event().kind().isOfAcceptedJob())
                .collect(Collectors.groupingBy(
                        entry -> new Key(entry.event().at(), entry.event().job()), HashMap::new, Collectors.toList()));
        List<HookRecord> records = new ArrayList<>();
        for (SubmissionRecord submission : submissions) {
            if (submission.isSubmission()) {
                Key key = new Key(submission.at(), AuditEvent.bounded(submission.name()));
                List<AuditTables.Stored> own = Objects.requireNonNullElse(byCall.remove(key), List.of());
                String id = own.isEmpty() ? "" : own.get(0).event().jobId();
                records.add(new HookRecord(key.at, key.name, id.isEmpty() ? submission.jobId() : id, submission, own));
            }
        }
        byCall.forEach((key, own) -> own.stream()
                .collect(Collectors.groupingBy(entry -> entry.event().jobId()))
                .forEach((id, ofJob) -> records.add(new HookRecord(key.at, key.name, id, null, ofJob))));
        records.sort(Comparator.comparing(HookRecord::at));
        return records;
    }

    Stream<AuditEvent> events() {
        return entries.stream().map(AuditTables.Stored::event);
    }

    /** Whether the service judged it against the user's history. */
    boolean wasJudgedInFull() {
        return events().noneMatch(event -> event.kind() == AuditEvent.Kind.UNCHECKED);
    }

    /** Whether the job was submitted with this time limit: the one asked for, or the one that was set. */
    boolean hasTime(long minutes) {
        return times().anyMatch(time -> time == minutes);
    }

    /** The time limit that the job went in with, in minutes. */
    OptionalLong minutes() {
        return times().findFirst();
    }

    private LongStream times() {
        return submission == null
                ? LongStream.empty()
                : Stream.of(submission.applied().time(), submission.asked().time())
                        .filter(Objects::nonNull)
                        .mapToLong(Duration::toMinutes);
    }
}
