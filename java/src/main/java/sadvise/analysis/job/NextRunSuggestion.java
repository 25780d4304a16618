package sadvise.analysis.job;

import java.util.List;
import sadvise.job.Change;
import sadvise.rule.FindingTopic;

/**
 * What to ask for next time, of one resource.
 *
 * @param changes empty to keep the request as it is
 * @param basis where the figure comes from, or why there is none
 */
public record NextRunSuggestion(FindingTopic topic, List<Change> changes, String basis) {
    static List<Change> changesOf(List<NextRunSuggestion> all) {
        return all.stream().flatMap(each -> each.changes().stream()).toList();
    }

    static NextRunSuggestion keep(FindingTopic topic, String why) {
        return new NextRunSuggestion(topic, List.of(), why);
    }

    static NextRunSuggestion of(FindingTopic topic, Change change, String basis) {
        return new NextRunSuggestion(topic, List.of(change), basis);
    }
}
