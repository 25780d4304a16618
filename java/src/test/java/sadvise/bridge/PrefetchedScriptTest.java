package sadvise.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PrefetchedScriptTest {
    private static final HostRequest.Submit FIRST = new HostRequest.Submit(
            "sbatch",
            List.of("sbatch", "./job.sh"),
            List.of(),
            0,
            "/work",
            Map.of(),
            false,
            false,
            0,
            new HostRequest.FileText("", null, ""),
            List.of(),
            List.of(),
            Duration.ofMillis(250));

    private final List<HostRequest.FileText> seen = new ArrayList<>();

    @Test
    void aRightGuessMeetsTheNeed() {
        assertThat(answer("/work/job.sh", HostReply.Verdict.SILENT)).isEqualTo(HostReply.Verdict.SILENT);
        assertThat(seen).containsExactly(new HostRequest.FileText("/work/job.sh", "text", ""));
    }

    @Test
    void aWrongGuessIsNeverSeen() {
        assertThat(answer("/elsewhere/job.sh", HostReply.Verdict.SILENT))
                .isEqualTo(new HostReply.Need(List.of("/elsewhere/job.sh"), List.of()));
        assertThat(seen).isEmpty();
    }

    @Test
    void aFurtherNeedAsksForTheScriptToo() {
        assertThat(answer("job.sh", new HostReply.Need(List.of("env.sh"), List.of("input"))))
                .isEqualTo(new HostReply.Need(List.of("job.sh", "env.sh"), List.of("input")));
    }

    private HostReply answer(String needed, HostReply then) {
        Responder responder = new Responder() {
            @Override
            public HostReply answer(long uid, HostRequest call) {
                seen.addAll(((HostRequest.Submit) call).read());
                return seen.isEmpty() ? new HostReply.Need(List.of(needed), List.of()) : then;
            }

            @Override
            public void close() {}
        };
        return new PrefetchedScript(new HostRequest.FileText("./job.sh", "text", "")).answer(responder, 0, FIRST);
    }
}
