package sadvise.settings;

import java.util.List;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.cluster.Partition;
import sadvise.job.Submission;
import sadvise.script.text.Words;

/** A {@code [[job]]} table: settings for the jobs that match all of its patterns. */
public record JobSection(Glob name, Glob script, Glob partition, List<SettingValue> choices) {
    boolean matches(Submission submission, Cluster cluster) {
        String path = submission.signature().script();
        Stream<String> partitions = Stream.concat(
                submission.request().partitions().stream(),
                cluster.partitionsFor(submission.request()).stream().map(Partition::name));
        return name.matches(submission.request().name())
                && (script.matches(path) || script.matches(Words.baseName(path)))
                && (partition.matches("") || partitions.anyMatch(partition::matches));
    }
}
