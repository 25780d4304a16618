package sadvise.slurm.accounting;

/** A row that cannot be read. It is skipped and counted. */
final class OddRow extends Exception {
    OddRow(String cause) {
        super(cause, null, false, false);
    }
}
