package sadvise.review;

import java.util.List;
import sadvise.job.Change;
import sadvise.rule.Topic;

/**
 * What to ask for next time, of one resource.
 *
 * @param changes empty to keep the request as it is
 * @param basis where the figure comes from, or why there is none
 */
public record Suggestion(Topic topic, List<Change> changes, String basis) {
    static List<Change> changesOf(List<Suggestion> all) {
        return all.stream().flatMap(each -> each.changes().stream()).toList();
    }

    static Suggestion keep(Topic topic, String why) {
        return new Suggestion(topic, List.of(), why);
    }

    static Suggestion of(Topic topic, Change change, String basis) {
        return new Suggestion(topic, List.of(change), basis);
    }
}
