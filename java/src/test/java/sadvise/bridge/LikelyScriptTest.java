package sadvise.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LikelyScriptTest {
    private static final Call.Submit FIRST = new Call.Submit(
            "sbatch",
            List.of("sbatch", "./job.sh"),
            List.of(),
            0,
            "/work",
            Map.of(),
            false,
            false,
            0,
            new Call.FileText("", null, ""),
            List.of(),
            List.of(),
            Duration.ofMillis(250));

    private final List<Call.FileText> seen = new ArrayList<>();

    @Test
    void aRightGuessMeetsTheNeed() {
        assertThat(answer("/work/job.sh", Reply.Verdict.SILENT)).isEqualTo(Reply.Verdict.SILENT);
        assertThat(seen).containsExactly(new Call.FileText("/work/job.sh", "text", ""));
    }

    @Test
    void aWrongGuessIsNeverSeen() {
        assertThat(answer("/elsewhere/job.sh", Reply.Verdict.SILENT))
                .isEqualTo(new Reply.Need(List.of("/elsewhere/job.sh"), List.of()));
        assertThat(seen).isEmpty();
    }

    @Test
    void aFurtherNeedAsksForTheScriptToo() {
        assertThat(answer("job.sh", new Reply.Need(List.of("env.sh"), List.of("input"))))
                .isEqualTo(new Reply.Need(List.of("job.sh", "env.sh"), List.of("input")));
    }

    private Reply answer(String needed, Reply then) {
        Responder responder = new Responder() {
            @Override
            public Reply answer(long uid, Call call) {
                seen.addAll(((Call.Submit) call).read());
                return seen.isEmpty() ? new Reply.Need(List.of(needed), List.of()) : then;
            }

            @Override
            public void close() {}
        };
        return new LikelyScript(new Call.FileText("./job.sh", "text", "")).answer(responder, 0, FIRST);
    }
}
