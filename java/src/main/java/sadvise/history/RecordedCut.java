package sadvise.history;

import java.time.Duration;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;

/**
 * A cut that a user was advised or given, for the jobs that have its name or its script. The user chose the original
 * amount, so it is only what they would like back, and proves no right to it.
 *
 * @param nameKey a digest of the job's name without its numbers and sample names
 * @param scriptKey a digest of the script's path; empty where there is none
 * @param amount what was advised, in the kind's unit
 * @param original what was asked for before, in the same unit
 */
public record RecordedCut(String nameKey, String scriptKey, Kind kind, long amount, long original) {
    /** The option that was lowered. Time is in minutes, and memory in MiB. */
    public enum Kind {
        TIME,
        MEM,
        MEM_PER_CPU;

        public Change change(long amount) {
            return switch (this) {
                case TIME -> new Change.OfTime(Duration.ofMinutes(amount));
                case MEM -> new Change.OfMemory(MemoryRequest.perNode(Memory.ofMib(amount)));
                case MEM_PER_CPU -> new Change.OfMemory(MemoryRequest.perCpu(Memory.ofMib(amount)));
            };
        }
    }

    /** Whether it could have come from advice. A caller of the service can send anything. */
    public boolean isValid() {
        return (nameKey + scriptKey).matches("\\p{XDigit}{1,64}")
                && 0 < amount
                && amount < original
                && original <= Integer.MAX_VALUE;
    }

    public boolean isFor(String otherNameKey, String otherScriptKey) {
        return nameKey.equals(otherNameKey) || (!scriptKey.isEmpty() && scriptKey.equals(otherScriptKey));
    }
}
