package sadvise.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.policy.AuditEvent;
import sadvise.policy.LimitOverride;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.query.QueryJson;
import sadvise.store.AuditTables;
import sadvise.store.Store;
import sadvise.store.sql.SqlConnection;
import sadvise.system.Deadline;
import sadvise.system.TextFile;

/**
 * Makes audit entries and overrides durable before a user is told of them. While the store is slow or down they go to
 * a spool file on this node, which outlives the process and is replayed into the store when that is back.
 */
public final class AuditJournal {
    private static final int MAX_SPOOLED_BYTES = 64 << 20;
    private static final Duration BACKUP_WAIT = Duration.ofSeconds(2);

    /**
     * The records of one submission. Writing them twice is the same as writing them once.
     *
     * @param retracts whether it takes its events back
     */
    public record Entry(List<AuditEvent> events, List<LimitOverride> waivers, boolean retracts) implements Store.Write {
        @Override
        public void run(SqlConnection sql) throws SQLException {
            for (AuditEvent event : events) {
                (retracts ? AuditTables.retract(event) : AuditTables.add(event)).run(sql);
            }
            for (LimitOverride override : waivers) {
                AuditTables.add(override).run(sql);
            }
        }
    }

    private final Object replaying = new Object();
    private final Path spool;
    private final HostServices services;
    private final OverrideBackup backup;

    public AuditJournal(Path directory, HostServices services) {
        this.spool = directory.resolve("spool.jsonl");
        this.services = services;
        this.backup = new OverrideBackup(directory, services);
    }

    /** A user's warnings and overrides, or null if the store does not give them in time to write an entry afterwards. */
    public @Nullable UserLimitRecord limitRecord(String user, Policy policy, Instant now, Deadline deadline) {
        return services.store().isStuck()
                ? null
                : deadline.share(isStoreSlow(deadline) ? 0.1 : 0.7)
                        .await(services.store().read(sql -> {
                            backup.restoreIfLost(sql);
                            return AuditTables.limitRecord(user, now.minus(policy.longestEscalationWindow()), now)
                                    .run(sql);
                        }))
                        .orElse(null);
    }

    /** Whether the entry was on a disk by the deadline. If not, it is still kept in memory and written later. */
    public boolean record(Entry entry, Deadline deadline) {
        if (entry.events.isEmpty()) {
            return true;
        }
        services.counters().recordAudit(entry.events);
        boolean stuck = services.store().isStuck() || isStoreSlow(deadline);
        CompletableFuture<Boolean> stored = services.store().writeNow(entry);
        if (!stuck && deadline.share(0.5).await(stored).isPresent()) {
            return true;
        }
        return deadline.await(services.background().start("spooling an audit entry", () -> append(entry)))
                        .isPresent()
                || deadline.await(stored).isPresent();
    }

    /** Takes back recorded events. That is spooled too, as they may be in the spool and be stored again. */
    public void retract(List<AuditEvent> events) {
        if (!events.isEmpty()) {
            Entry entry = new Entry(events, List.of(), true);
            services.store().writeSoon(entry);
            services.background().run(Duration.ZERO, "spooling an audit entry", () -> append(entry));
        }
    }

    /** Whether it has been at one operation for longer than is left, so that a wait would only take time from the spool. */
    private boolean isStoreSlow(Deadline deadline) {
        return services.store().busyFor().toNanos() > deadline.nanosLeft();
    }

    /** Copies the overrides to a file on this node, after putting them back if the store has been lost. */
    public void backUpOverrides() throws IOException {
        if (Deadline.after(BACKUP_WAIT)
                .await(services.store().read(backup::update))
                .isPresent()) {
            backup.save();
        }
    }

    /** When the store was last found damaged or emptied. */
    public @Nullable Instant storeLostAt() {
        return backup.lostAt();
    }

    /** Replays the spool into the store. It is kept until the store has it. */
    public void replay() throws InputException, IOException {
        synchronized (replaying) {
            replayTaken();
        }
    }

    private void replayTaken() throws IOException {
        Path taken = spool.resolveSibling("spool.replaying");
        synchronized (this) {
            if (Files.notExists(taken) && Files.exists(spool)) {
                Files.move(spool, taken);
            }
        }
        if (Files.notExists(taken)) {
            return;
        }
        List<Entry> entries = new ArrayList<>();
        for (String line : new String(Files.readAllBytes(taken), UTF_8)
                .lines()
                .filter(each -> !each.isEmpty())
                .toList()) {
            try {
                entries.add(QueryJson.fromLine(line, Entry.class));
            } catch (JsonProcessingException truncated) {
                services.log().accept("skipped a line of " + spool + " that was cut short");
            }
        }
        CompletableFuture<Boolean> written = services.store().tryWrite(sql -> {
            for (Entry entry : entries) {
                entry.run(sql);
            }
        });
        if (Deadline.after(Duration.ofMinutes(2)).await(written).isPresent()) {
            Files.delete(taken);
        }
    }

    private synchronized boolean append(Entry entry) throws InputException {
        try {
            Files.createDirectories(
                    spool.resolveSibling("."),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try (FileChannel file = FileChannel.open(
                    spool,
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
                // The first newline ends any line that a crash left half written.
                ByteBuffer line = ByteBuffer.wrap(("\n" + QueryJson.toLine(entry) + "\n").getBytes(UTF_8));
                if (file.size() > MAX_SPOOLED_BYTES) {
                    throw new InputException(spool + " is past its limit of " + (MAX_SPOOLED_BYTES >> 20) + " MiB");
                }
                while (line.hasRemaining()) {
                    file.write(line);
                }
                file.force(true);
            }
            return true;
        } catch (IOException e) {
            throw new InputException(spool + ": " + TextFile.cause(e), e);
        }
    }
}
