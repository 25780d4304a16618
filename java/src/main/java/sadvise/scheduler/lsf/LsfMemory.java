package sadvise.scheduler.lsf;

/**
 * How an LSF site counts memory, which a script does not say.
 *
 * @param unit of a bare number: the site's {@code LSF_UNIT_FOR_LIMITS}
 * @param perSlot whether an amount is for each slot rather than each host: its {@code RESOURCE_RESERVE_PER_TASK}
 */
public record LsfMemory(Unit unit, boolean perSlot) {
    /** As a new installation of LSF 10 has it. */
    public static final LsfMemory USUAL = new LsfMemory(Unit.MB, false);

    /** Each is 1,024 of the one before. */
    public enum Unit {
        KB(10),
        MB(20),
        GB(30),
        TB(40);

        private final int shift;

        Unit(int shift) {
            this.shift = shift;
        }

        public long bytes() {
            return 1L << shift;
        }
    }
}
