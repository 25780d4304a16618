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
import sadvise.file.TextFile;
import sadvise.job.InputException;

/**
 * sadvise's line in Slurm's plugstack.conf, which is how the command line learns where the site config is.
 *
 * @param library the plugin's path as written
 * @param config its {@code config=} argument
 */
public record Plugstack(
        Path file,
        boolean required,
        String library,
        @Nullable Path config) {
    private static final Pattern SETTING =
            Pattern.compile("^\\s*PlugStackConfig\\s*=\\s*(\\S+)", Pattern.MULTILINE | Pattern.CASE_INSENSITIVE);
    private static final List<String> USUAL_CONFS =
            List.of("/etc/slurm/slurm.conf", "/etc/slurm-llnl/slurm.conf", "/run/slurm/conf/slurm.conf");
    private static final int DEEPEST_INCLUDE = 4;
    private static final int LARGEST_FILE = 16 << 20;

    public static Optional<Plugstack> find(Map<String, String> environment) {
        String named = environment.getOrDefault("SLURM_CONF", "");
        return (named.isEmpty() ? USUAL_CONFS.stream() : Stream.of(named))
                .map(Path::of)
                .filter(Files::isRegularFile)
                .findFirst()
                .flatMap(conf -> {
                    Matcher setting = SETTING.matcher(textOf(conf));
                    return search(
                            conf.toAbsolutePath().resolveSibling(setting.find() ? setting.group(1) : "plugstack.conf"),
                            0);
                });
    }

    /** The site config that the plugin reads, which need not exist. */
    public static Path siteConfig(Map<String, String> environment) {
        String named = environment.getOrDefault("SADVISE_SITE_CONFIG", "");
        return named.isEmpty()
                ? find(environment).map(Plugstack::config).orElse(SiteConfig.USUAL_PATH)
                : Path.of(named);
    }

    private static Optional<Plugstack> search(Path file, int depth) {
        for (String line : textOf(file).lines().toList()) {
            List<String> words = List.of(line.replaceFirst("#.*", "").strip().split("\\s+", -1));
            if (words.size() < 2) {
                continue;
            }
            if (words.get(1).endsWith("sadvise.so")) {
                Path config = words.stream()
                        .filter(word -> word.startsWith("config="))
                        .map(word -> Path.of(word.substring("config=".length())))
                        .findFirst()
                        .orElse(null);
                return Optional.of(
                        new Plugstack(file, words.get(0).equalsIgnoreCase("required"), words.get(1), config));
            }
            Optional<Plugstack> included = words.get(0).equalsIgnoreCase("include") && depth < DEEPEST_INCLUDE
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
        try {
            return Files.isRegularFile(file) ? TextFile.read(file, LARGEST_FILE) : "";
        } catch (InputException unreadable) {
            return "";
        }
    }
}
