package sadvise.hook;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostReply;
import sadvise.engine.Advice;
import sadvise.engine.Decision;
import sadvise.history.JobSize;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.job.SlurmOption;
import sadvise.job.Submission;

/**
 * What a judgement does to a job, as the shim sets it and as a receipt records it.
 *
 * @param offered what a yes would change; null unless the user is asked
 */
record JobChanges(
        HostReply.Action action,
        List<SlurmOption> options,
        JobSize asked,
        JobSize advised,
        JobSize applied,
        @Nullable JobSize offered) {
    static JobChanges of(Decision decision) {
        Advice advice = decision.advice();
        return new JobChanges(
                decision.stops()
                        ? HostReply.Action.REFUSE
                        : decision.asks() ? HostReply.Action.ASK : HostReply.Action.PROCEED,
                decision.options(),
                JobSize.of(advice.jobOnCluster().effective()),
                advice.advised(),
                advice.effectOf(Stream.concat(decision.applied().stream(), decision.caps().stream())
                        .toList()),
                decision.asks() ? advice.effectOf(Advice.changesOf(decision.taken())) : null);
    }

    SubmissionRecord record(String ticket, Submission submission, ShimSubmission intake) {
        CommandSignature typed = submission.signature();
        // sadvise submit makes its changes on the command line, so accounting will show another one.
        boolean rewritten = !options.isEmpty() && intake.call().program().equals(ShimSubmission.SUBMIT);
        return new SubmissionRecord(
                ticket,
                submission.user().name(),
                submission.at(),
                submission.request().name(),
                rewritten ? new CommandSignature(typed.script(), typed.shape(), "") : typed,
                submission.bodyDigest(),
                submission.inputs(),
                asked,
                advised,
                applied,
                "");
    }
}
