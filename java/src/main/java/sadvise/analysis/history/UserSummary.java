package sadvise.analysis.history;

import java.util.List;

/** One user's kinds of job, and how advice fared with them. Hindsight is only worked out where no advice is on record. */
public record UserSummary(String user, List<FamilySummary> families, AdviceUptake uptake, ReplayedSavings replayed) {}
