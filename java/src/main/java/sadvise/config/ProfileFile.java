package sadvise.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.history.ResourceAmounts;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.rule.profile.Profile;
import sadvise.script.text.PosixPaths;
import sadvise.script.text.Words;
import sadvise.settings.ConfigProblem;
import sadvise.settings.SettingParsers;
import sadvise.system.TextFile;

/** A profile as a file: TOML with a version, and a {@code [[job]]} table for each kind of job. */
public final class ProfileFile {
    /** The most kinds of job that are written, which keeps a file within the size that is read. */
    public static final int MAX_JOBS = 500;

    private static final int VERSION = 1;
    private static final int PROBLEMS_LISTED = 3;

    private ProfileFile() {}

    /** The file that an entry of {@code profiles} names: from the home directory after {@code ~/}, or else from the config's directory. */
    public static String locate(String entry, String configFile, String home) {
        return entry.startsWith("~/") && !home.isEmpty()
                ? PosixPaths.resolve(home, entry.substring(2))
                : PosixPaths.resolve(configFile.substring(0, configFile.lastIndexOf('/') + 1), entry);
    }

    public static Profile read(Path file) throws InputException {
        return parse(file.toString(), TextFile.read(file, TomlTableReader.MAX_SIZE));
    }

    /** Reads all of a profile or none of it. */
    public static Profile parse(String path, String text) throws InputException {
        List<ConfigProblem> problems = new ArrayList<>();
        TomlTableReader file = TomlTableReader.parse(path, text, problems);
        Integer version = file.get("sadvise_profile", SettingParsers::positive);
        if (problems.isEmpty() && version == null) {
            throw new InputException(path + ": is not a profile; make one with: sadvise history --export profile");
        }
        if (version != null && version > VERSION) {
            throw new InputException(path + ": is a profile of version " + version + ", and this sadvise reads version "
                    + VERSION + "; upgrade sadvise");
        }
        List<Profile.Job> jobs =
                problems.isEmpty() ? file.read(table -> table.tables("job", ProfileFile::job)) : List.of();
        if (!problems.isEmpty()) {
            throw ConfigProblem.failure(problems.subList(0, Math.min(PROBLEMS_LISTED, problems.size())));
        }
        return new Profile(Words.baseName(path), jobs);
    }

    public static String write(List<Profile.Job> jobs) {
        StringBuilder text = new StringBuilder("""
                # A sadvise profile: what some jobs needed. For advice on your first run of
                # them, name this file in ~/.config/sadvise/config.toml:
                #   profiles = ["/path/to/this/file"]
                # Jobs are known by digests of their names. Memory is per node.
                """);
        line(text, "sadvise_profile", VERSION);
        for (Profile.Job job : jobs) {
            text.append("\n[[job]]\n");
            line(text, "keys", job.keys().stream().collect(Collectors.joining("\", \"", "[\"", "\"]")));
            line(text, "runs", job.runs());
            line(text, "nodes", job.nodes());
            line(text, "cpus", job.settings().cpus());
            line(text, "mem", quoted(job.settings().memoryPerNode(), Memory::option));
            line(text, "time", quoted(job.settings().time(), Durations::format));
            line(text, "peak_mem", quoted(job.peak(), Memory::option));
            line(text, "longest", quoted(job.longest(), Durations::format));
            line(text, "busy_cpus", job.busyCpus() == null ? null : String.format(Locale.ROOT, "%.1f", job.busyCpus()));
        }
        return text.toString();
    }

    private static Profile.Job job(TomlTableReader table) {
        return new Profile.Job(
                table.require("keys", SettingParsers::words, List.of()),
                table.require("runs", SettingParsers::positive, 1),
                table.get("nodes", SettingParsers::positive, 1),
                new ResourceAmounts(
                        table.get("mem", SettingParsers::memory),
                        table.get("time", SettingParsers::length),
                        table.get("cpus", SettingParsers::positive)),
                table.get("peak_mem", SettingParsers::memory),
                table.get("longest", SettingParsers::length),
                table.get("busy_cpus", ProfileFile::amount));
    }

    private static double amount(String text) {
        if (!text.matches("\\d{1,7}(\\.\\d+)?")) {
            throw new IllegalArgumentException("must be a number such as 3.5");
        }
        return Double.parseDouble(text);
    }

    private static <T> @Nullable String quoted(@Nullable T value, Function<T, String> format) {
        return value == null ? null : '"' + format.apply(value) + '"';
    }

    private static void line(StringBuilder text, String key, @Nullable Object value) {
        if (value != null) {
            text.append(key).append(" = ").append(value).append('\n');
        }
    }
}
