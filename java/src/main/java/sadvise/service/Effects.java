package sadvise.service;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.advice.Advice;
import sadvise.bridge.Reply;
import sadvise.history.Receipt;
import sadvise.history.Sizing;
import sadvise.job.Option;
import sadvise.job.Signature;
import sadvise.job.Submission;

/**
 * What a judgement does to a job, as the shim sets it and as a receipt records it.
 *
 * @param offered what a yes would change; null unless the user is asked
 */
record Effects(
        Reply.Action action,
        List<Option> options,
        Sizing asked,
        Sizing advised,
        Sizing applied,
        @Nullable Sizing offered) {
    static Effects of(Judgement judgement) {
        Advice advice = judgement.advice();
        return new Effects(
                judgement.stops() ? Reply.Action.REFUSE : judgement.asks() ? Reply.Action.ASK : Reply.Action.PROCEED,
                judgement.options(),
                Sizing.of(advice.situation().demand()),
                advice.advised(),
                advice.effectOf(Stream.concat(judgement.applied().stream(), judgement.caps().stream())
                        .toList()),
                judgement.asks() ? advice.effectOf(Advice.changesOf(judgement.taken())) : null);
    }

    Receipt receipt(String ticket, Submission submission, Intake intake) {
        Signature typed = submission.signature();
        // sadvise submit makes its changes on the command line, so accounting will show another one.
        boolean rewritten = !options.isEmpty() && intake.call().program().equals(Intake.SUBMIT);
        return new Receipt(
                ticket,
                submission.user().name(),
                submission.at(),
                submission.request().name(),
                rewritten ? new Signature(typed.script(), typed.shape(), "") : typed,
                submission.bodyDigest(),
                submission.inputs(),
                asked,
                advised,
                applied,
                "");
    }
}
