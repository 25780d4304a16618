package sadvise.rule.script.gpu;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sadvise.job.Plural;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;
import sadvise.script.text.Words;

/** torchrun or its like is started on other nodes than it is told of, so that it waits for them or works alone. */
public final class LauncherNodes implements ScriptRule {
    @Override
    public String name() {
        return "launcher-nodes";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        return context.gpuWorkload().firstOf(call -> call.launcher() != null, call -> {
            TrainingLauncher launcher = Objects.requireNonNull(call.launcher());
            return launcher.mayReachOtherNodes() || context.body().mentions("PET_NNODES", "PET_RDZV_BACKEND")
                    ? Optional.empty()
                    : call.call().isLaunched() ? underSrun(call, launcher, context) : alone(call, launcher, context);
        });
    }

    private Optional<ScriptFinding> alone(GpuCall call, TrainingLauncher launcher, ScriptRuleInputs context) {
        GpuWorkload work = context.gpuWorkload();
        int held = context.effective().nodes();
        int told = work.count(launcher.nodes());
        if (work.mayStartItselfElsewhere(call)) {
            return Optional.empty();
        }
        if (held == 1) {
            // Jobs of one node each may join up, if they are told where to meet.
            return told < 2
                            || !context.effective().nodesKnown()
                            || call.call().command().nested()
                            || launcher.hasHiddenOptions()
                            || launcher.nodeRank() != null
                            || launcher.has("rdzv_endpoint", "master_addr", "main_process_ip", "main_address")
                    ? Optional.empty()
                    : found(call, toldOf(launcher, told) + ", but the job has one; write 1 for the number", List.of());
        }
        if (launcher.kind() == TrainingLauncher.Kind.DEEPSPEED) {
            return found(
                    call,
                    held + " nodes asked, but deepspeed has no --hostfile, and so reaches only the first;"
                            + " give it one, or ask for --nodes=1",
                    List.of());
        }
        if (told < 2) {
            // Where no launcher is named at all, no-launcher says this.
            boolean onlyOne = told == 1 || (launcher.nodes() == null && !launcher.hasHiddenOptions());
            return onlyOne && work.calls().size() == 1 && context.body().namesLauncher()
                    ? found(
                            call,
                            held + " nodes asked, but " + launcher.label() + " runs on the first alone; ask for"
                                    + " --nodes=1, or start it with srun and tell it of all " + held,
                            List.of())
                    : Optional.empty();
        }
        boolean ready = told == held
                && StepLayout.ofJob(context).tasksPerNode() == 1
                && launcher.assignsRanks()
                && launcher.has("rdzv_endpoint", "main_process_ip")
                && call.option(option -> option.text().startsWith("localhost")
                                || option.text().startsWith("127."))
                        == null;
        return found(
                call,
                toldOf(launcher, told)
                        + ", but runs on the first alone and will wait for the others; put srun before it"
                        + (ready
                                ? ""
                                : ", with one task on each node"
                                        + (launcher.assignsRanks() ? "" : " and " + howToMeet(launcher))),
                ready ? GpuWorkload.startWithSrun(call.call()) : List.of());
    }

    private Optional<ScriptFinding> underSrun(GpuCall call, TrainingLauncher launcher, ScriptRuleInputs context) {
        GpuWorkload work = context.gpuWorkload();
        StepLayout step = StepLayout.of(call.call(), context);
        ProgramOption nodes = launcher.nodes();
        int told = work.count(nodes);
        if (step.tasksPerNode() != 1
                || step.nodes() == 0
                || told == 0
                || context.body().script().background()) {
            return Optional.empty();
        }
        ProgramOption rank = launcher.nodeRank();
        ShellWord rankValue = rank == null ? null : rank.value();
        boolean sameRank = rankValue == null
                || rankValue.text().equals("0")
                || !work.slurmVariable(rankValue).isEmpty();
        if (told != step.nodes() && sameRank && context.request().array() == null) {
            ShellWord value = nodes == null ? null : nodes.value();
            Span number = value == null || value.raw().contains("$") ? null : value.spanForVariable();
            boolean follows =
                    step.followsJob() && launcher.kind() == TrainingLauncher.Kind.TORCHRUN && launcher.assignsRanks();
            return found(
                    call,
                    toldOf(launcher, told) + ", but srun starts it on " + step.nodes() + "; write "
                            + (step.followsJob() ? "$SLURM_NNODES" : step.nodes()) + " for the number"
                            + (step.followsJob() && told > step.nodes() ? ", or ask for --nodes=" + told : ""),
                    number != null && follows && told > step.nodes()
                            ? List.of(new TextEdit(number, "$SLURM_NNODES"))
                            : List.of());
        }
        ProgramOption address = launcher.meetingAddress();
        if (told > 1
                && step.nodes() > 1
                && address != null
                // A variable may have been set in a branch for one node.
                && address.value() != null
                && !address.value().raw().contains("$")
                && !launcher.hasHiddenOptions()
                && List.of("localhost", "127.0.0.1").contains(Words.before(address.text(), ':'))) {
            return found(
                    call,
                    address.shown()
                            + " has each node look for the others on itself, so they never meet; write $(hostname) for "
                            + Words.before(address.text(), ':'),
                    List.of());
        }
        return told > 1 && sameRank && !launcher.assignsRanks() && !launcher.hasHiddenOptions()
                ? found(
                        call,
                        "every node's " + launcher.label() + " gets rank 0"
                                + (rankValue == null || rankValue.isKnown()
                                        ? ""
                                        : ", as the variable is read before srun starts")
                                + ", so they wait for each other; give it " + howToMeet(launcher),
                        List.of())
                : Optional.empty();
    }

    private static String howToMeet(TrainingLauncher launcher) {
        return switch (launcher.kind()) {
            case TORCHRUN -> "--rdzv_backend=c10d --rdzv_endpoint=$(hostname):29500";
            case ACCELERATE -> "--rdzv_backend=c10d --main_process_ip=$(hostname) --main_process_port=29500";
            case DEEPSPEED, FABRIC -> "each node's own rank, as in srun bash -c '... --node-rank=$SLURM_NODEID'";
        };
    }

    private static String toldOf(TrainingLauncher launcher, int nodes) {
        return launcher.label() + " is told of " + Plural.of(nodes, "node");
    }

    private Optional<ScriptFinding> found(GpuCall call, String message, List<TextEdit> edits) {
        return Optional.of(
                new ScriptFinding(warning(FindingTopic.NODES, message, 0.95).atLine(call.line()), edits));
    }
}
