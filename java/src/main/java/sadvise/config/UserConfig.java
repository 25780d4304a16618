package sadvise.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import sadvise.job.InputException;
import sadvise.settings.ConfigProblem;
import sadvise.settings.Glob;
import sadvise.settings.JobSection;
import sadvise.settings.SettingLayers;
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

    public static UserConfig parse(String source, String text) {
        List<ConfigProblem> problems = new ArrayList<>();
        return TomlTableReader.parse(source, text, problems)
                .read(table -> new UserConfig(
                        true,
                        table.settings(),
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

    /** This file's settings over the site's defaults. */
    public SettingLayers over(SiteConfig site) {
        return new SettingLayers(site.defaults(), choices, jobs, problems.isEmpty());
    }

    private static JobSection job(TomlTableReader table) {
        return new JobSection(
                table.get("name", Glob::new, Glob.ANY),
                table.get("script", Glob::new, Glob.ANY),
                table.get("partition", Glob::new, Glob.ANY),
                table.settings());
    }
}
