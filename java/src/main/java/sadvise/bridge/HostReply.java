package sadvise.bridge;

import java.util.List;
import sadvise.job.SlurmOption;

/** What the host answers. */
public sealed interface HostReply {
    /** Paths, absolute or under the working directory, that the shim should read or size with the user's rights. */
    record Need(List<String> read, List<String> size) implements HostReply {}

    /**
     * The final reply to a submission.
     *
     * @param text for stderr, ready to print; the host has already decided that it may be shown
     * @param set options to set: at once under {@code PROCEED}, and on the user's yes under {@code ASK}
     * @param ticket names the submission in a later {@link HostRequest.Outcome}; empty when none is wanted
     */
    record Verdict(Action action, String text, List<SlurmOption> set, String ticket, Reason reason)
            implements HostReply {
        public static final Verdict SILENT = new Verdict(Action.PROCEED, "", List.of(), "");

        public Verdict(Action action, String text, List<SlurmOption> set, String ticket) {
            this(action, text, set, ticket, Reason.NONE);
        }
    }

    /** The answer to a {@link HostRequest.Query}, or the empty acknowledgement of an outcome. */
    record Answer(String text) implements HostReply {}

    /** What part a reason has in a verdict. */
    enum Reason {
        NONE,
        /** One would lift the refusal, so the shim asks for it on a terminal and submits again. */
        WANTED,
        /** One, or an override, has lifted a limit. The shim tells the controller. */
        ACCEPTED
    }

    /** What the shim does after printing. */
    enum Action {
        PROCEED,
        ASK,
        REFUSE
    }
}
