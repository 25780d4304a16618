package sadvise.render.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.job.SlurmOption;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.notify.MessagePart.IdleJob;
import sadvise.system.terminal.TerminalStyle;

class WatchTextTest {
    private static String fromTheInbox(MessagePart part) {
        List<MessagePart> stored = MessageJson.read(MessageJson.write(List.of(part)));
        assertThat(stored).containsExactly(part);
        return MessageText.of(stored, new TerminalStyle(200, false));
    }

    @Test
    void onlyAWarningThatLeadsToACancellationSpeaksOfOne() {
        assertThat(fromTheInbox(new IdleJob("12_3", "train", IdleJob.What.GPUS, 4, 4, 61, 0, 0)))
                .contains(
                        "job 12_3 (train) has not used its 4 GPUs for 61 minutes",
                        "other tasks of its array",
                        "\n    scancel 12_3\n")
                .doesNotContain("cancels");
        assertThat(fromTheInbox(new IdleJob("12", "train", IdleJob.What.GPUS, 1, 1, 180, 2, 1_750_000_000)))
                .contains("its GPU for 3 hours", "the last warning", "cancels it at 2025-06-1");
    }

    @Test
    void theOtherNoticesGiveTheirFigures() {
        assertThat(fromTheInbox(new IdleJob("7", "mpi", IdleJob.What.NODES, 3, 4, 130, 0, 0)))
                .contains("has run nothing on 3 of its 4 nodes for 2 hours");
        assertThat(fromTheInbox(new MessagePart.LowMemory("7", "mpi", 7680, 8192, 2)))
                .contains("is using 7.5G of its 8G of memory per node");
        assertThat(fromTheInbox(new MessagePart.LoginNodeWork(
                        "login1", "python", 8, 7.93, 2048, 10, List.of(new SlurmOption("cpus-per-task", "8")))))
                .contains("python (8 processes)", "7.9 cores and 2G", "    srun --cpus-per-task=8 --pty bash\n");
    }

    @Test
    void aNameCannotSteerTheTerminal() {
        assertThat(fromTheInbox(new MessagePart.IdleJobCancelled("7", "a\u001b[2Jb")))
                .contains("was cancelled")
                .doesNotContain("\u001b");
    }
}
