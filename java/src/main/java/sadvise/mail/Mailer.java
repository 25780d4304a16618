package sadvise.mail;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.config.MailConfig;
import sadvise.job.InputException;
import sadvise.notify.MessageJson;
import sadvise.query.MailContent;
import sadvise.query.MailStatus;
import sadvise.store.MailTables;
import sadvise.store.MailTables.Choice;
import sadvise.store.MailTables.Kind;
import sadvise.store.MailTables.Queued;
import sadvise.sync.HostServices;

/**
 * Works through the mail queue. Mail leaves the queue only once the mail system has it, and a node claims a user in the
 * store before it sends them anything.
 */
public final class Mailer {
    /** Longer than any mail takes. If a node dies with a claim, the others wait this long. */
    static final Duration CLAIM = Duration.ofMinutes(10);

    /** After an urgent mail, what follows is gathered into the next. */
    static final Duration SHORT_GAP = Duration.ofMinutes(5);

    /** The gap once a user has had {@link #QUICK_MAILS} within a day, unless a job is about to be cancelled. */
    static final Duration LONG_GAP = Duration.ofHours(1);

    static final int QUICK_MAILS = 6;

    /** After a failure. It doubles with each refusal of one address. */
    static final Duration RETRY = Duration.ofMinutes(2);

    static final Duration LONGEST_RETRY = Duration.ofHours(6);

    /** Longer than {@link #RETRY}, so that a node that works gets to a user before one that fails does again. */
    private static final Duration PAUSE_AFTER_FAILURE = RETRY.plusMinutes(1);

    private static final Duration CHECK_INTERVAL = Duration.ofMinutes(10);
    private static final int USERS_IN_A_ROUND = 50;

    /** So many failures in a row are the mail system's, whatever it says. */
    private static final int FAILURES_IN_A_ROW = 3;

    private final HostServices services;
    private final MailComposer composer;
    private final MailCollector collector;
    private final LongAdder urgentSent = new LongAdder();
    private final LongAdder digestsSent = new LongAdder();
    private final LongAdder failures = new LongAdder();

    /** The users whose address was refused for the first time since a mail last went out. */
    private final AtomicInteger newRefusals = new AtomicInteger();

    private volatile String sendProblem = "";
    private volatile String checkProblem = "";
    private volatile String templateProblem = "";
    private volatile String storeProblem = "";
    private volatile MailTables.Backlog backlog = MailTables.Backlog.NONE;
    private @Nullable MailConfig checked;
    private Instant checkedAt = Instant.EPOCH;
    private Instant failedAt = Instant.EPOCH;
    private String logged = "";

    public Mailer(MailComposer composer) {
        this.services = composer.services();
        this.composer = composer;
        this.collector = new MailCollector(services);
    }

    /**
     * Queues what is new, and sends what is due.
     *
     * @param node this login node's name in the store
     * @param onSince when mail was turned on, if the store does not know an earlier time
     */
    public synchronized void runOnce(MailConfig config, String node, Instant onSince) {
        MailSender sender = new MailSender(config, services.clock());
        try {
            Instant since = services.read(MailTables.turnOn(node, onSince));
            collector.queueUrgent(since);
            collector.queueDigests(config.digest(), since);
            check(sender);
            if (hasPassed(PAUSE_AFTER_FAILURE, failedAt)) {
                sendDue(sender, since);
            }
            backlog = services.read(MailTables.backlog(since));
            storeProblem = "";
        } catch (InputException e) {
            storeProblem = String.valueOf(e.getMessage());
        }
        String problem = problem();
        if (!problem.equals(logged)) {
            services.log().accept(problem.isEmpty() ? "mail works again" : "mail is failing: " + problem);
            logged = problem;
        }
    }

    /** Sends a test outside the queue and its limits, and gives the address. */
    public String sendTest(MailConfig config, String user) throws InputException {
        try {
            String address = new MailSender(config, services.clock())
                    .send(user, composer.test(user), "test " + services.clock().instant());
            noteSuccess();
            return address;
        } catch (DeliveryException e) {
            failures.increment();
            if (!e.isRefusal()) {
                sendProblem = e.summary();
            }
            throw new InputException("the test was not sent: " + e.withReply(), e);
        }
    }

    public MailStatus status() {
        return new MailStatus(true, problem(), urgentSent.sum(), digestsSent.sum(), failures.sum(), backlog);
    }

    private String problem() {
        return Stream.of(
                        storeProblem,
                        sendProblem.isEmpty() ? checkProblem : sendProblem,
                        newRefusals.get() >= FAILURES_IN_A_ROW ? "every address that was tried lately was refused" : "",
                        templateProblem)
                .filter(each -> !each.isEmpty())
                .collect(Collectors.joining("; "));
    }

    /** Shows trouble before there is anything to send. */
    private void check(MailSender sender) {
        MailConfig config = sender.config();
        boolean changed = !config.equals(checked);
        if (changed) {
            noteSuccess();
            failedAt = Instant.EPOCH;
        }
        if (!changed && !hasPassed(problem().isEmpty() ? CHECK_INTERVAL : RETRY, checkedAt)) {
            return;
        }
        checked = config;
        checkedAt = services.clock().instant();
        try {
            new MailTemplates(config.templates()).check();
            templateProblem = "";
        } catch (InputException e) {
            templateProblem = e.getMessage() + " (the shipped template is used instead)";
        }
        try {
            sender.check();
            checkProblem = "";
            // Another node has sent what this one could not. Only a mail shows that sendmail works again.
            if (config.smtp() != null && backlog.waiting() == 0) {
                sendProblem = "";
            }
        } catch (DeliveryException e) {
            checkProblem = e.summary();
        }
    }

    private void sendDue(MailSender sender, Instant since) throws InputException {
        int failed = 0;
        for (String user :
                services.read(MailTables.dueUsers(since, services.clock().instant(), USERS_IN_A_ROUND))) {
            Instant now = services.clock().instant();
            if (failed == FAILURES_IN_A_ROW
                    || services.read(MailTables.sent(now.minusSeconds(60), now.plusSeconds(60)))
                            >= sender.config().maxPerMinute()) {
                break;
            }
            if (services.read(MailTables.claim(user, now, now.plus(CLAIM)))) {
                failed = serve(user, sender, since) ? 0 : failed + 1;
            }
        }
        // One user whose mail always fails must not pause everyone's.
        if (failed == FAILURES_IN_A_ROW) {
            failedAt = services.clock().instant();
        }
    }

    /** Sends a claimed user one mail, if any is worth sending. False if the mail system failed. */
    private boolean serve(String user, MailSender sender, Instant since) throws InputException {
        MailTables.Recipient recipient = services.read(MailTables.recipient(user));
        List<Queued> urgent = services.read(MailTables.waiting(user, Kind.URGENT, since, MailComposer.MOST_READ));
        List<Queued> queued = urgent.isEmpty()
                ? services.read(MailTables.waiting(user, Kind.DIGEST, since, MailComposer.MOST_READ))
                : urgent;
        Optional<MailContent> content = Optional.empty();
        Duration gap = Duration.ZERO;
        if (!urgent.isEmpty() && recipient.choice() != Choice.OFF) {
            if (hasHadEnough(user) && urgent.stream().noneMatch(Mailer::warnsOfCancellation)) {
                Instant later = services.clock().instant().plus(SHORT_GAP);
                services.store().writeSoon(MailTables.release(user, later, recipient.refusals()));
                return true;
            }
            content = Optional.of(composer.urgent(user, urgent));
            gap = SHORT_GAP;
        } else if (!queued.isEmpty()
                && recipient.choice() == Choice.ON
                && sender.config().digest().enabled()) {
            Instant from = services.read(MailTables.lastDigest(user))
                    .filter(since::isBefore)
                    .orElse(since);
            content = composer.digest(user, from, sender.config().digest())
                    .filter(MailComposer.WeeklyDigest::pastThreshold)
                    .map(MailComposer.WeeklyDigest::content);
        }
        try {
            if (content.isPresent()) {
                sender.send(user, content.get(), queued.stream().map(Queued::id).collect(Collectors.joining()));
                (urgent.isEmpty() ? digestsSent : urgentSent).increment();
                noteSuccess();
            }
        } catch (DeliveryException e) {
            noteFailure(user, recipient.refusals(), e);
            return e.isRefusal();
        }
        // Unlike one attempt, a queued write outlasts a store that is down, so the mail is not sent again.
        Instant now = services.clock().instant();
        Instant next = now.plus(gap);
        boolean sent = content.isPresent();
        services.store().writeSoon(sql -> {
            MailTables.finish(user, queued, now, sent).run(sql);
            MailTables.release(user, next, 0).run(sql);
        });
        return true;
    }

    private boolean hasHadEnough(String user) throws InputException {
        Instant now = services.clock().instant();
        return services.read(MailTables.urgentSent(user, now.minus(LONG_GAP))) > 0
                && services.read(MailTables.urgentSent(user, now.minus(Duration.ofDays(1)))) >= QUICK_MAILS;
    }

    private static boolean warnsOfCancellation(Queued notice) {
        return MailComposer.warnsOfCancellation(MessageJson.read(notice.message()));
    }

    private void noteFailure(String user, int refusals, DeliveryException failure) {
        failures.increment();
        if (failure.isRefusal() ? refusals == 0 : !failure.summary().equals(sendProblem)) {
            services.log().accept("mail to " + user + " was not sent, and will be tried again: " + failure.withReply());
        }
        Duration wait = RETRY;
        if (failure.isRefusal()) {
            newRefusals.addAndGet(refusals == 0 ? 1 : 0);
            wait = RETRY.multipliedBy(1L << Math.min(refusals, 10));
        } else {
            sendProblem = failure.summary();
        }
        Instant next = services.clock().instant().plus(wait.compareTo(LONGEST_RETRY) < 0 ? wait : LONGEST_RETRY);
        services.store().writeSoon(MailTables.release(user, next, refusals + (failure.isRefusal() ? 1 : 0)));
    }

    private void noteSuccess() {
        sendProblem = "";
        checkProblem = "";
        newRefusals.set(0);
    }

    private boolean hasPassed(Duration length, Instant start) {
        return Duration.between(start, services.clock().instant()).abs().compareTo(length) >= 0;
    }
}
