package sadvise.cluster;

import org.jspecify.annotations.Nullable;

/**
 * What a job accepts by running in a partition, besides its limits.
 *
 * @param preemptMode as scontrol shows it, such as {@code OFF} or {@code REQUEUE}
 * @param forcesSharing whether jobs share CPUs unasked: {@code OverSubscribe=FORCE}
 * @param billingText {@code TRESBillingWeights} as it is written
 * @param billing null when the partition has no weights, or some that a request does not show the use of
 */
public record PartitionTerms(
        String preemptMode,
        int priorityTier,
        boolean forcesSharing,
        int minNodes,
        String billingText,
        @Nullable BillingWeights billing) {

    public boolean billsLike(PartitionTerms other) {
        return billingText.equalsIgnoreCase(other.billingText);
    }

    /** Whether a job is no more likely to be preempted or slowed here than in another partition. */
    public boolean isAsSafeAs(PartitionTerms other) {
        return (preemptMode.equals("OFF")
                        || (preemptMode.equals(other.preemptMode) && priorityTier >= other.priorityTier))
                && (!forcesSharing || other.forcesSharing);
    }
}
