package sadvise.analysis.replay;

import java.time.Instant;
import java.util.List;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.job.ArrayRequest;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.RequestBuilder;
import sadvise.job.Submission;
import sadvise.job.User;

/** Rebuilds a submission from what accounting kept of it. Accounting has totals, so memory is per node. */
public final class SubmissionRebuilder {
    private SubmissionRebuilder() {}

    public static Submission of(User user, Instant at, List<Run> runs) {
        Run run = runs.get(0);
        Allocation held = run.allocation();
        Memory memory = held.memoryPerNode();
        int nodes = Math.max(1, held.nodes());
        RequestBuilder request = Request.builder()
                .name(run.name())
                .account(run.account())
                .qos(run.qos())
                .partitions(
                        run.partition().isEmpty()
                                ? List.of()
                                : List.of(run.partition().split(",", -1)))
                .time(held.timeLimit())
                .memory(memory == null ? null : MemoryRequest.perNode(memory))
                .nodes(nodes)
                .maxNodes(nodes)
                .gpus(held.gpus() == 0 ? null : new GpuRequest(GpuRequest.Scope.JOB, "", held.gpus()));
        if (held.cpus() > 0 && nodes == 1) {
            request.cpusPerTask(held.cpus());
        } else if (held.cpus() > 0) {
            request.ntasks(held.cpus());
        }
        if (run.arrayId() != null) {
            int tasks =
                    (int) runs.stream().filter(task -> at.equals(task.submit())).count();
            request.array(new ArrayRequest("1-" + tasks, tasks, null));
        }
        return new Submission(user, at, request.build(), run.signature(), "", null, "", null);
    }
}
