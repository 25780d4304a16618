package sadvise.scheduler.lsf;

import sadvise.settings.LsfUnit;

/**
 * How an LSF site counts memory, which a script does not say.
 *
 * @param unit of a bare number: the site's {@code LSF_UNIT_FOR_LIMITS}
 * @param perSlot whether an amount is for each slot rather than each host: its {@code RESOURCE_RESERVE_PER_TASK}
 */
public record LsfMemory(LsfUnit unit, boolean perSlot) {
    /** As a new installation of LSF 10 has it. */
    public static final LsfMemory USUAL = new LsfMemory(LsfUnit.MB, false);
}
