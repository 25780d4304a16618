package sadvise.render.export;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sadvise.policy.AuditEvent;
import sadvise.render.json.JsonObject;

/** The audit log for other programs. CSV and JSON have the same fields. */
public final class AuditExport {
    private static final List<String> FIELDS =
            List.of("time", "user", "event", "limit", "job", "detail", "reason", "job_id", "account", "partition");

    private AuditExport() {}

    public static String csvHeader() {
        return CsvLine.of(FIELDS);
    }

    public static String csv(List<AuditEvent> events) {
        return events.stream().map(event -> CsvLine.of(values(event))).collect(Collectors.joining());
    }

    /** A line for each event. */
    public static String json(List<AuditEvent> events) {
        StringBuilder lines = new StringBuilder();
        for (AuditEvent event : events) {
            List<String> values = values(event);
            JsonObject json = new JsonObject();
            IntStream.range(0, FIELDS.size()).forEach(i -> json.put(FIELDS.get(i), values.get(i)));
            lines.append(json.line());
        }
        return lines.toString();
    }

    private static List<String> values(AuditEvent event) {
        String time = event.at().truncatedTo(ChronoUnit.SECONDS).toString();
        return List.of(
                time,
                event.user(),
                event.kind().label(),
                event.limit(),
                event.job(),
                event.detail(),
                event.reason(),
                event.jobId(),
                event.account(),
                event.partition());
    }
}
