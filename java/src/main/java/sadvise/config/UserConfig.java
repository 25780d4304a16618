package sadvise.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.cluster.Partition;
import sadvise.job.InputException;
import sadvise.job.Submission;
import sadvise.script.text.Words;
import sadvise.settings.ConfigProblem;
import sadvise.settings.Glob;
import sadvise.settings.SettingValue;
import sadvise.system.TextFile;

/**
 * A user's config file. What is valid in a broken file still holds, but such a file never changes a job: the broken
 * line may be the one that was meant to narrow what is changed.
 *
 * @param exists whether the user has the file, which is how they opt in
 * @param profiles files of colleagues' settings, for advice on a first run
 */
public record UserConfig(
        boolean exists,
        List<SettingValue> choices,
        List<JobSection> jobs,
        List<String> profiles,
        List<ConfigProblem> problems) {
    private static final int MOST_PROFILES = 8;

    public static final UserConfig ABSENT = new UserConfig(false, List.of(), List.of(), List.of(), List.of());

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

    public static UserConfig parse(String source, String text) {
        List<ConfigProblem> problems = new ArrayList<>();
        return TomlTableReader.parse(source, text, problems)
                .read(table -> new UserConfig(
                        true,
                        SettingValue.allIn(table),
                        table.tables("job", UserConfig::job),
                        table.words("profiles"),
                        Collections.unmodifiableList(problems)));
    }

    /** Reads a file, which may be absent. One that cannot be read has that as its problem. */
    public static UserConfig load(Path file) {
        try {
            return TextFile.config(file)
                    .map(text -> parse(file.toString(), text))
                    .orElse(ABSENT);
        } catch (InputException e) {
            return unreadable(file.toString(), TextFile.cause(file, e));
        }
    }

    public static UserConfig unreadable(String source, String cause) {
        return new UserConfig(true, List.of(), List.of(), List.of(), List.of(new ConfigProblem(source, 0, cause)));
    }

    /** Where the profiles are, of which the first {@value #MOST_PROFILES} are read. */
    public List<String> profilePaths(String configFile, Map<String, String> environment) {
        return profiles.stream()
                .limit(MOST_PROFILES)
                .map(entry -> ProfileFile.locate(entry, configFile, environment.getOrDefault("HOME", "")))
                .toList();
    }

    /** The choices of the {@code [[job]]} tables that match. */
    public List<SettingValue> choicesFor(Submission submission, Cluster cluster) {
        return jobs.stream()
                .filter(job -> job.matches(submission, cluster))
                .flatMap(job -> job.choices().stream())
                .toList();
    }

    private static JobSection job(TomlTableReader table) {
        return new JobSection(
                table.get("name", Glob::new, Glob.ANY),
                table.get("script", Glob::new, Glob.ANY),
                table.get("partition", Glob::new, Glob.ANY),
                SettingValue.allIn(table));
    }
}
