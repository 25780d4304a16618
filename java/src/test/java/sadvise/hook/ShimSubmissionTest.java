package sadvise.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.bridge.HostRequest;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.job.Memory;
import sadvise.job.Submission;
import sadvise.job.User;

class ShimSubmissionTest {
    @TempDir
    Path directory;

    private Submission abandoned(boolean ownHost) throws IOException {
        Files.write(directory.resolve("in.bam"), new byte[4096]);
        HostRequest.Submit call = new HostRequest.Submit(
                "sbatch",
                List.of("sbatch", "--wrap=sort in.bam"),
                List.of(),
                0,
                List.of(),
                directory.toString(),
                Map.of(),
                false,
                false,
                0,
                new HostRequest.FileText("config.toml", "", ""),
                List.of(),
                List.of(),
                Duration.ZERO);
        return ShimSubmission.of(0, Instant.EPOCH, call, SiteConfig.ABSENT, UserConfig.ABSENT, new UserConfigCache())
                .withInputsSized(ownHost)
                .job(User.named("ana"))
                .submission();
    }

    @Test
    void aUsersOwnHostSizesTheInputsThatTheShimGaveUpOn() throws IOException {
        Submission submission = abandoned(true);

        assertThat(submission.inputs()).isEqualTo(new Memory(4096));
        assertThat(submission.inputsComplete()).isTrue();
    }

    @Test
    void aServiceTakesThemAsUnsized() throws IOException {
        Submission submission = abandoned(false);

        assertThat(submission.inputs()).isNull();
        assertThat(submission.inputsComplete()).isFalse();
    }
}
