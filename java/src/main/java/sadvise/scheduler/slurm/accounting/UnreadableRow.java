package sadvise.scheduler.slurm.accounting;

/** A row that cannot be read. It is skipped and counted. */
final class UnreadableRow extends Exception {
    UnreadableRow(String cause) {
        super(cause, null, false, false);
    }
}
