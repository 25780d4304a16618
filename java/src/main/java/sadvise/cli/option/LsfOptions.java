package sadvise.cli.option;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sadvise.context.CommandSession;
import sadvise.settings.LsfUnit;
import sadvise.settings.Setting;

/** The options that say how an LSF site counts memory. They win over the config. */
public final class LsfOptions {
    @Option(
            names = "--lsf-mem-unit",
            paramLabel = "UNIT",
            description = "The unit of LSF memory that has none written: kb, mb (the default), gb or tb.")
    @Nullable
    LsfUnit unit;

    @Option(
            names = "--lsf-mem-per-slot",
            negatable = true,
            description = "Whether LSF memory is for each slot. By default it is for each host.")
    @Nullable
    Boolean perSlot;

    public void applyTo(CommandSession session) {
        if (unit != null) {
            session.override(Setting.LSF_MEM_UNIT, unit);
        }
        if (perSlot != null) {
            session.override(Setting.LSF_MEM_PER_SLOT, perSlot);
        }
    }
}
