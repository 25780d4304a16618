package sadvise.hook;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.function.Supplier;
import sadvise.bridge.HostRequest;
import sadvise.config.ProfileFile;
import sadvise.config.UserConfig;
import sadvise.job.InputException;
import sadvise.rule.profile.Profile;

/** Users' configs and profiles as the shim read them. Parsing TOML is slow, so each text is parsed once. */
public final class UserConfigCache {
    private final Cache<HostRequest.FileText, UserConfig> configs =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(256).build();
    private final Cache<HostRequest.FileText, Profiles> profiles =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(32).build();

    /** The profiles that could be read, and what is wrong with the others. */
    public record Profiles(List<Profile> read, List<String> problems) {}

    UserConfig config(HostRequest.FileText file) {
        String text = file.text();
        if (text == null) {
            return file.problem().isEmpty() ? UserConfig.ABSENT : UserConfig.unreadable(file.path(), file.problem());
        }
        return cached(configs, file, () -> UserConfig.parse(file.path(), text));
    }

    Profiles profiles(List<HostRequest.FileText> files) {
        List<Profiles> each = files.stream()
                .map(file -> cached(profiles, file, () -> profile(file)))
                .toList();
        return new Profiles(
                each.stream().flatMap(one -> one.read.stream()).toList(),
                each.stream().flatMap(one -> one.problems.stream()).toList());
    }

    private static Profiles profile(HostRequest.FileText file) {
        try {
            if (file.text() == null) {
                throw new InputException(
                        file.path() + ": " + (file.problem().isEmpty() ? "no such file" : file.problem()));
            }
            return new Profiles(List.of(ProfileFile.parse(file.path(), file.text())), List.of());
        } catch (InputException e) {
            return new Profiles(
                    List.of(),
                    String.valueOf(e.getMessage())
                            .lines()
                            .limit(1)
                            .map(cause -> cause + " (this profile is ignored)")
                            .toList());
        }
    }

    /** Parses outside the cache's lock, so that one user's huge file holds up nobody else. */
    private static <T> T cached(Cache<HostRequest.FileText, T> cache, HostRequest.FileText file, Supplier<T> parse) {
        T value = cache.getIfPresent(file);
        if (value == null) {
            value = parse.get();
            cache.put(file, value);
        }
        return value;
    }
}
