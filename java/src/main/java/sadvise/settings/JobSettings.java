package sadvise.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settings for one job, from {@code # sadvise: key=value} comments and then {@code SADVISE_*} variables.
 *
 * @param reason why the job should pass a site's limit; empty when none is given
 */
public record JobSettings(List<SettingValue> choices, String reason, List<ConfigProblem> problems) {
    public static final JobSettings NONE = new JobSettings(List.of(), "", List.of());

    private static final Pattern COMMENT = Pattern.compile("\\s*#\\s*sadvise:(.*)");
    private static final Pattern PAIR = Pattern.compile(
            "([^\\s=]+)(?:\\s*=\\s*(?:\"([^\"]*)\"|'([^']*)'|((?:[^\\s,]|,\\s*+(?![\\w.]+\\s*=)){0,500})),?)?");
    private static final String REASON = "reason";

    public static JobSettings read(String scriptName, @Nullable String script, Map<String, String> environment) {
        List<SettingValue> choices = new ArrayList<>();
        List<ConfigProblem> problems = new ArrayList<>();
        String reason = "";
        List<String> lines = script == null || !script.contains("sadvise:")
                ? List.of()
                : script.lines().toList();
        for (int line = 1; line <= lines.size(); line++) {
            Matcher comment = COMMENT.matcher(lines.get(line - 1));
            Matcher pair = PAIR.matcher(comment.matches() ? comment.group(1) : "");
            while (pair.find()) {
                String key = pair.group(1);
                String value = IntStream.of(2, 3, 4)
                        .mapToObj(pair::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse("");
                Optional<Setting<?>> setting = Setting.ALL.stream()
                        .filter(each -> each.key().equals(key))
                        .findFirst();
                if (key.equals(REASON)) {
                    reason = value;
                } else if (setting.isPresent()) {
                    choose(setting.get(), value, scriptName, line, choices, problems);
                } else {
                    List<String> keys = Stream.concat(
                                    Stream.of(REASON), Setting.ALL.stream().map(Setting::key))
                            .toList();
                    // The word itself is script text, which is never stored.
                    problems.add(new ConfigProblem(
                            scriptName,
                            line,
                            "a sadvise comment takes key=value settings, and this key is unknown"
                                    + NearestWord.hint(key, keys)));
                    break;
                }
            }
        }
        if (environment.keySet().stream().anyMatch(name -> name.startsWith("SADVISE_"))) {
            for (Setting<?> setting : Setting.ALL) {
                String value = environment.getOrDefault(setting.variable(), "");
                if (!value.isEmpty()) {
                    choose(setting, value, "$" + setting.variable(), 0, choices, problems);
                }
            }
        }
        return new JobSettings(
                choices, environment.getOrDefault("SADVISE_REASON", reason).strip(), problems);
    }

    /** A job's {@code --comment} can give the reason too, and is the one way that reaches the controller unaided. */
    public JobSettings withComment(String comment) {
        return reason.isEmpty() && comment.startsWith(REASON + "=")
                ? new JobSettings(
                        choices, comment.substring(REASON.length() + 1).strip(), problems)
                : this;
    }

    private static void choose(
            Setting<?> setting,
            String value,
            String source,
            int line,
            List<SettingValue> choices,
            List<ConfigProblem> problems) {
        try {
            choices.add(SettingValue.checked(setting, value, line > 0 ? source + ":" + line : source));
        } catch (IllegalArgumentException e) {
            problems.add(new ConfigProblem(source, line, setting.key() + " " + e.getMessage()));
        }
    }
}
