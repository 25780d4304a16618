package sadvise.hook;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostRequest;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.script.submit.ParsedSubmission;
import sadvise.system.Deadline;
import sadvise.system.Recent;

/**
 * Reads calls, and remembers the last few. The rounds of one submission, and a loop of the same one, are then read
 * once: a long script takes longer to read than everything else takes to judge.
 */
final class Intakes {
    private static final int MOST = 32;
    private static final int LARGEST_KEPT = 128 * 1024;

    private final UserConfigCache files = new UserConfigCache();
    private final Map<Key, Read> recent = Collections.synchronizedMap(new Recent<>(MOST));

    record Sizes(List<HostRequest.FileSize> sized, Deadline lapses) {}

    private record Key(long uid, HostRequest.Submit call) {}

    /**
     * All that follows from a call but for the sizes of its inputs.
     *
     * @param timeless its submission, without the user, the time and those sizes
     */
    record Read(
            ShimSubmission intake,
            List<String> inputPaths,
            Submission timeless,
            AtomicReference<@Nullable Sizes> latest) {
        /** The sizes of its inputs: those given, or those that the same call gave a moment ago. Empty if they must be asked for. */
        Optional<List<HostRequest.FileSize>> sizes(List<HostRequest.FileSize> given) {
            if (!given.isEmpty()) {
                latest.set(new Sizes(given, Deadline.after(Precedent.LIFE)));
            }
            return inputPaths.isEmpty() || !given.isEmpty()
                    ? Optional.of(given)
                    : Optional.ofNullable(latest.get())
                            .filter(known -> known.lapses.nanosLeft() > 0)
                            .map(Sizes::sized);
        }

        Submission submission(User user, Instant at, List<HostRequest.FileSize> sized) {
            return new Submission(
                    user,
                    at,
                    timeless.request(),
                    timeless.signature(),
                    timeless.workDir(),
                    timeless.scriptText(),
                    timeless.bodyDigest(),
                    ParsedSubmission.total(
                            sized.stream().map(HostRequest.FileSize::bytes).toList()));
        }
    }

    UserConfig config(HostRequest.Submit call) {
        return files.config(call.userConfig());
    }

    Read of(long uid, HostRequest.Submit call, SiteConfig site, UserConfig config) {
        Key key = new Key(uid, call.inRound(call.read(), List.of(), Duration.ZERO));
        Read known = recent.get(key);
        if (known != null && known.intake.site().equals(site)) {
            return known;
        }
        ShimSubmission intake = ShimSubmission.of(key.call, site, config, files);
        Read read = new Read(
                intake,
                intake.parsed().inputPaths(),
                intake.parsed().submission(User.named(""), Instant.EPOCH, intake.request(), List.of()),
                new AtomicReference<>());
        int size = Stream.concat(
                        call.arguments().stream(),
                        call.read().stream().map(HostRequest.FileText::text).filter(Objects::nonNull))
                .mapToInt(String::length)
                .sum();
        if (size <= LARGEST_KEPT) {
            recent.put(key, read);
        }
        return read;
    }
}
