package sadvise.cli.analyze;

import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.job.JobLookup;
import sadvise.analysis.job.JobReviewer;
import sadvise.analysis.job.LastJob;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FormatOption;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.job.InputException;
import sadvise.render.json.JobJson;
import sadvise.render.text.JobText;
import sadvise.system.terminal.Terminal;

@Command(
        name = "job",
        description = "Show what a job used, why it waits or died, and what to ask for next.",
        footer = {
            "  sadvise job                     your last job",
            "  sadvise job 948852              a job, or a whole array",
            "  sadvise job 948852_7            one task of an array",
            "  sadvise job 948852 --scale 10   size the full run from a test on a tenth",
            "  sadvise job 948852 --history jobs.txt --format json",
            "",
            "Exits 0, or 2 on bad usage or input."
        })
public final class JobCommand extends Subcommand {
    private static final double MAX_SCALE = 1_000_000;

    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            description = "A job, an array, or one of its tasks. Without it, the last that you submitted.")
    @Nullable
    String typedId;

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            description = "Size a run on this many times the job's data: linear, plus 30%%.")
    @Nullable
    Double scale;

    @Mixin
    FormatOption format = new FormatOption();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        String typed = typedId == null ? null : JobLookup.parseId(typedId);
        if (scale != null && !(scale >= 1 && scale <= MAX_SCALE)) {
            throw new InputException(
                    "--scale is how many times larger the full data is than the test's, from 1 to 1000000");
        }
        DataSources data = sources.open(session);
        String id = typed != null ? typed : LastJob.of(data);
        Terminal terminal = session.terminal();
        terminal.out()
                .print(JobReviewer.review(data, id, scale).stream()
                        .map(review -> format.isJson() ? JobJson.of(review) : JobText.of(review, terminal.style()))
                        .collect(Collectors.joining(format.isJson() ? "" : "\n")));
        return OK;
    }
}
