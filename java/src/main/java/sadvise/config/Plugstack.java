package sadvise.config;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.script.text.Words;
import sadvise.system.TextFile;

/**
 * sadvise's line in Slurm's plugstack.conf, which is how the command line learns where the site config is.
 *
 * @param library the plugin's path as written
 * @param config its {@code config=} argument
 * @param extraWait its {@code extra_wait_ms=} argument as written, or "0"
 * @param unknown the arguments that the shim ignores
 */
public record Plugstack(
        Path file,
        boolean required,
        String library,
        @Nullable Path config,
        String extraWait,
        List<String> unknown) {
    /** The shim's EXTRA_WAIT_MAX_MS. */
    public static final int MOST_EXTRA_WAIT_MS = 2_000;

    private static final Pattern SETTING =
            Pattern.compile("^\\s*PlugStackConfig\\s*=\\s*(\\S+)", Pattern.MULTILINE | Pattern.CASE_INSENSITIVE);
    private static final List<String> DEFAULT_CONFS =
            List.of("/etc/slurm/slurm.conf", "/etc/slurm-llnl/slurm.conf", "/run/slurm/conf/slurm.conf");
    private static final int MAX_INCLUDE_DEPTH = 4;
    private static final int MAX_FILE_BYTES = 16 << 20;

    public static Optional<Plugstack> find(Map<String, String> environment) {
        return topFile(environment).flatMap(file -> search(file, 0));
    }

    /** The line in a {@code plugstack.conf.d} beside plugstack.conf, which Slurm reads only if that is included. */
    public static Optional<Plugstack> findDropIn(Map<String, String> environment) {
        return topFile(environment).flatMap(file -> include(file.resolveSibling("plugstack.conf.d/*.conf"), 0));
    }

    /** The text of the slurm.conf that Slurm's commands read here; empty when there is none. */
    public static String slurmConfText(Map<String, String> environment) {
        return slurmConf(environment).map(Plugstack::textOf).orElse("");
    }

    /**
     * The site config, which need not exist: the line's {@code config=}, then {@code $SADVISE_SITE_CONFIG}, then the
     * usual path. The shim has the same order, but also ignores the variable where the usual file names a service or
     * forbids personal hosts. Commands do not, so that a build or a test on a login node stays away from the live service.
     */
    public static Path siteConfig(Map<String, String> environment) {
        String named = environment.getOrDefault("SADVISE_SITE_CONFIG", "");
        return find(environment)
                .map(Plugstack::config)
                .orElseGet(() -> named.isEmpty() ? SiteConfig.USUAL_PATH : Path.of(named));
    }

    /** Whether the shim takes the extra wait. It ignores one that is no number, or too long. */
    public boolean hasValidExtraWait() {
        Integer millis = Words.number(extraWait);
        return millis != null && millis <= MOST_EXTRA_WAIT_MS;
    }

    /** The last one counts, as in the shim. */
    private static Optional<String> argument(List<String> words, String prefix) {
        return words.stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .reduce((earlier, later) -> later);
    }

    private static Optional<Path> topFile(Map<String, String> environment) {
        return slurmConf(environment).map(conf -> {
            Matcher setting = SETTING.matcher(textOf(conf));
            return conf.toAbsolutePath().resolveSibling(setting.find() ? setting.group(1) : "plugstack.conf");
        });
    }

    private static Optional<Path> slurmConf(Map<String, String> environment) {
        String named = environment.getOrDefault("SLURM_CONF", "");
        return (named.isEmpty() ? DEFAULT_CONFS.stream() : Stream.of(named))
                .map(Path::of)
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static Optional<Plugstack> search(Path file, int depth) {
        for (String line : textOf(file).lines().toList()) {
            List<String> words = List.of(line.replaceFirst("#.*", "").strip().split("\\s+", -1));
            if (words.size() < 2) {
                continue;
            }
            if (words.get(1).endsWith("sadvise.so")) {
                return Optional.of(new Plugstack(
                        file,
                        words.get(0).equalsIgnoreCase("required"),
                        words.get(1),
                        argument(words, "config=").map(Path::of).orElse(null),
                        argument(words, "extra_wait_ms=").orElse("0"),
                        words.stream()
                                .skip(2)
                                .filter(word -> !word.matches("(config|extra_wait_ms)=.*"))
                                .toList()));
            }
            Optional<Plugstack> included = words.get(0).equalsIgnoreCase("include") && depth < MAX_INCLUDE_DEPTH
                    ? include(file.resolveSibling(words.get(1)), depth)
                    : Optional.empty();
            if (included.isPresent()) {
                return included;
            }
        }
        return Optional.empty();
    }

    private static Optional<Plugstack> include(Path pattern, int depth) {
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(pattern.resolveSibling("."), String.valueOf(pattern.getFileName()))) {
            for (Path file : files) {
                Optional<Plugstack> found = search(file.normalize(), depth + 1);
                if (found.isPresent()) {
                    return found;
                }
            }
            return Optional.empty();
        } catch (IOException | IllegalArgumentException matchesNothing) {
            return Optional.empty();
        }
    }

    private static String textOf(Path file) {
        return TextFile.orEmpty(file, MAX_FILE_BYTES);
    }
}
