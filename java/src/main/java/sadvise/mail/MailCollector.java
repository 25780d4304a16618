package sadvise.mail;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sadvise.config.MailConfig;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.store.KeyValueTable;
import sadvise.store.MailTables;
import sadvise.store.MailTables.Kind;
import sadvise.store.MailTables.Queued;
import sadvise.store.MailTables.UnreadEntry;
import sadvise.store.Store;
import sadvise.sync.HostServices;

/** Fills the mail queue from the inboxes. Doing so twice, or on two nodes, queues nothing twice. */
final class MailCollector {
    static final int PAGE = 500;

    /** An entry is stored a little after its time, and nodes' clocks differ. */
    private static final Duration OVERLAP = Duration.ofMinutes(2);

    /** A node that could not reach the store writes its entries much later, so all of them are read this often. */
    private static final Duration FULL_SCAN_INTERVAL = Duration.ofHours(1);

    /** Under a week, for a change to summer time. A change of the digest's day brings no second one sooner. */
    private static final Duration BETWEEN_DIGESTS = Duration.ofDays(6);

    private static final String LAST_WEEK = "last digest week";

    private final HostServices services;
    private Instant lastScan = Instant.EPOCH;
    private Instant lastFullScan = Instant.EPOCH;

    MailCollector(HostServices services) {
        this.services = services;
    }

    /** Queues nothing from before the time at which mail was turned on. */
    void queueUrgent(Instant since) throws InputException {
        Instant now = services.clock().instant();
        boolean full = Duration.between(lastFullScan, now).abs().compareTo(FULL_SCAN_INTERVAL) >= 0;
        Instant from = full || lastScan.minus(OVERLAP).isBefore(since) ? since : lastScan.minus(OVERLAP);
        List<UnreadEntry> page = List.of();
        do {
            page = services.read(MailTables.unread(from, page.isEmpty() ? null : page.get(page.size() - 1), PAGE));
            List<Store.Write> found = new ArrayList<>();
            for (UnreadEntry entry : page) {
                urgentIn(entry, since).forEach(notice -> found.add(MailTables.add(entry.user(), notice)));
            }
            write(found);
        } while (page.size() == PAGE);
        lastScan = now;
        lastFullScan = full ? now : lastFullScan;
    }

    /** Once a week, queues a digest for each user with unread entries. */
    void queueDigests(MailConfig.Weekly config, Instant since) throws InputException {
        Instant due = lastDue(
                config, services.clock().instant().atZone(services.clock().getZone()));
        if (!config.enabled() || due.isBefore(since)) {
            return;
        }
        KeyValueTable texts = new KeyValueTable(services.source());
        Optional<Instant> before = services.read(texts.get(LAST_WEEK)).map(KeyValueTable.Value::at);
        if (before.filter(last -> Duration.between(last, due).abs().compareTo(BETWEEN_DIGESTS) < 0)
                .isPresent()) {
            return;
        }
        List<Store.Write> writes = new ArrayList<>();
        for (String user : services.read(MailTables.usersWithUnread(
                before.filter(due::isAfter).filter(since::isBefore).orElse(since)))) {
            writes.add(MailTables.add(user, new Queued("digest " + due, Kind.DIGEST, due, "")));
        }
        writes.add(texts.put(LAST_WEEK, due, ""));
        write(writes);
    }

    /** The urgent parts of an entry. The same words, or a cap of the same job by the same limit, are one notice a day. */
    static List<Queued> urgentIn(UnreadEntry entry, Instant since) {
        List<Queued> notices = new ArrayList<>();
        for (MessagePart part : MessageJson.read(entry.message())) {
            if (part.isUrgent()
                    && !(part instanceof MessagePart.Urgent old && old.epochSecond() < since.getEpochSecond())) {
                String message = MessageJson.write(List.of(part));
                String what = part instanceof MessagePart.LimitResult cap ? cap.limit() : message;
                // A job that is reported with its own time is the same news on any day.
                String day = part instanceof MessagePart.Urgent
                        ? ""
                        : LocalDate.ofInstant(entry.at(), ZoneOffset.UTC).toString();
                notices.add(new Queued(Digest.of(entry.subject() + what + day), Kind.URGENT, entry.at(), message));
            }
        }
        return notices;
    }

    private static Instant lastDue(MailConfig.Weekly config, ZonedDateTime now) {
        ZonedDateTime due = now.toLocalDate()
                .with(TemporalAdjusters.previousOrSame(config.day()))
                .atTime(config.hour(), 0)
                .atZone(now.getZone());
        return (due.isAfter(now) ? due.minusWeeks(1) : due).toInstant();
    }

    private void write(List<Store.Write> writes) throws InputException {
        if (!writes.isEmpty()) {
            services.write(sql -> {
                for (Store.Write write : writes) {
                    write.run(sql);
                }
            });
        }
    }
}
