package sadvise.analysis.history;

import java.util.List;
import sadvise.analysis.replay.Replay;

/** One user's families of jobs, and how advice fared with them. The replay is empty where advice is on record. */
public record UserSummary(
        String user, List<FamilySummary> families, AdviceUptake uptake, Savings saved, Replay replayed) {}
