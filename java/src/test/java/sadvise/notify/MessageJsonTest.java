package sadvise.notify;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.SlurmOption;
import sadvise.render.text.MessageText;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;
import sadvise.system.terminal.TerminalStyle;

/** The inbox's stored format. Entries that a release has written must go on opening. */
class MessageJsonTest {
    private static final String STORED = """
            [{"part":"findings","title":"a.sh","script":"/home/ada/a.sh","reminder":false,"findings":[
               {"rule":"time-over","severity":"WARNING","topic":"TIME","message":"too long","cost":0.5,"line":null,
                "suggest":[{"name":"time","value":"2:00:00"}],"basis":{"runs":5,"held":3,"tried":4},"hasEdit":false}]},
             {"part":"changes","title":"a.sh","options":[{"name":"mem","value":"1G"}],"offered":false,"hasScript":true},
             {"part":"limit","title":"a.sh","program":"sbatch","limit":"big","result":"JUSTIFIED","violations":[],
              "notes":[],"overrideMinutes":10080},
             {"part":"note","text":"a note","remedy":"Do this."}]""";

    @Test
    void aStoredMessageIsLaidOutWhenItIsRead() {
        assertThat(MessageText.of(MessageJson.read(STORED), new TerminalStyle(1000, false)))
                .isEqualTo("""
                sadvise: a.sh, judged on your last 5 runs of it
                  time    too long   --time=2:00:00
                  Advice like this held for 3 of your last 4 runs.
                  To apply it: sadvise fix /home/ada/a.sh
                  More: sadvise explain time-over
                sadvise: submitting a.sh with --mem=1G; the script is unchanged
                sadvise: a.sh may exceed the site's limit "big"; your reason is on record, and holds for similar jobs up to this size for 7 days
                sadvise: a note
                  Do this.
                """);
    }

    @Test
    void everyKindOfSuggestionComesBackAsItsOption() {
        Finding finding = Finding.of(
                        "cpu-idle",
                        Severity.WARNING,
                        FindingTopic.CPUS,
                        "idle \"\u001b",
                        0.5,
                        new Change.OfCount(Change.Count.CPUS_PER_TASK, 2),
                        new Change.OfTime(Duration.ofHours(2)),
                        new Change.OfMemory(MemoryRequest.perNode(Memory.ofMib(1024))),
                        new Change.Other(new SlurmOption("array", "1-9%2")))
                .basedOn(new Finding.Basis(5, 3, 4, () -> List.of("a step")));
        List<MessagePart> message = List.of(new MessagePart.Findings("a.sh", "", List.of(finding), false));
        assertThat(MessageText.of(MessageJson.read(MessageJson.write(message)), TerminalStyle.PLAIN))
                .isEqualTo(MessageText.of(message, TerminalStyle.PLAIN))
                .contains("--cpus-per-task=2 --time=2:00:00 --mem=1G --array=1-9%2");
    }

    @Test
    void aPartOfANewerReleaseIsNamedAsSuch() {
        assertThat(MessageText.of(MessageJson.read("[{\"part\":\"later\"}]"), TerminalStyle.PLAIN))
                .contains("newer sadvise");
    }
}
