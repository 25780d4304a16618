package sadvise.hook;

import java.time.Duration;
import sadvise.system.Deadline;

/**
 * How one call's timeout is shared out. Each wait ends early enough to leave time for the steps after it, so that
 * a lookup that hangs loses only its own data.
 *
 * @param accounting for newer accounting, on a host that has read the user's before
 * @param context for the user's groups and accounts, the cluster, and their history
 * @param records for reading a user's standing under the limits, and then writing what the limits did
 * @param due when the shim gives up
 */
record DeadlineBudget(Deadline accounting, Deadline context, Deadline records, Deadline due) {
    private static final Duration LONGEST_FOR_ACCOUNTING = Duration.ofMillis(250);

    /** Only a host that is starting is given a longer timeout than this, and it has its classes still to load. */
    private static final Duration COLD_TIMEOUT = Duration.ofMillis(500);

    private static final Duration AFTER_COLD_CONTEXT = Duration.ofMillis(200);
    private static final Duration AFTER_ACCOUNTING = Duration.ofMillis(47);
    /** A store that hangs holds up accounting too, and a user's standing must then still be tried, and a reason spooled. */
    private static final Duration AFTER_ACCOUNTING_UNDER_LIMITS = Duration.ofMillis(120);

    private static final Duration AFTER_CONTEXT_UNDER_LIMITS = Duration.ofMillis(40);
    private static final Duration AFTER_CONTEXT = Duration.ofMillis(12);
    private static final Duration AFTER_RECORDS = Duration.ofMillis(6);

    static DeadlineBudget of(Deadline due, boolean underLimits) {
        boolean cold = due.nanosLeft() > COLD_TIMEOUT.toNanos();
        Duration afterWarmContext = underLimits ? AFTER_CONTEXT_UNDER_LIMITS : AFTER_CONTEXT;
        Duration afterWarmAccounting = underLimits ? AFTER_ACCOUNTING_UNDER_LIMITS : AFTER_ACCOUNTING;
        return new DeadlineBudget(
                due.minus(cold ? AFTER_COLD_CONTEXT : afterWarmAccounting),
                due.minus(cold ? AFTER_COLD_CONTEXT : afterWarmContext),
                due.minus(AFTER_RECORDS),
                due);
    }

    /** The end of a wait for newer accounting that starts now. */
    Deadline refresh() {
        return accounting.within(LONGEST_FOR_ACCOUNTING);
    }
}
