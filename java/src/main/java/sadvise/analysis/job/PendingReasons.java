package sadvise.analysis.job;

import java.util.List;
import java.util.regex.Pattern;

/** Slurm's reasons for a wait, in plain words. */
final class PendingReasons {
    private record Limit(Pattern inReason, String what) {
        Limit(String inReason, String what) {
            this(Pattern.compile(inReason), what);
        }
    }

    /** What a limit is on, by part of a reason such as {@code QOSMaxCpuPerUserLimit}. The first that is found counts. */
    private static final List<Limit> LIMITS = List.of(
            new Limit("Minutes|GrpWall", "total run time"),
            new Limit("Wall|Time", "time"),
            new Limit("Mem", "memory"),
            new Limit("Cpu", "CPUs"),
            new Limit("GRES", "GPUs or other devices"),
            new Limit("Billing", "billing units"),
            new Limit("Jobs|(?<!Per)JobLimit", "running jobs"),
            new Limit("Node", "nodes"));

    private PendingReasons() {}

    static String explain(String reason, String id) {
        return switch (reason) {
            case "", "None" -> "no reason is on record; the scheduler may not have looked at it yet";
            case "Priority" -> "jobs of higher priority are ahead of it";
            case "Resources" -> "it is next in line, and waits for enough nodes to come free";
            case "Dependency" -> "it waits for another job that it depends on";
            case "DependencyNeverSatisfied" ->
                "a job that it depends on did not end as required, so it will never start; cancel it";
            case "JobHeldUser" -> "it is held; release it with: scontrol release " + id;
            case "JobHeldAdmin" -> "an admin has held it, and only an admin can release it";
            case "JobHoldMaxRequeue", "launch_failed_requeued_held", "job_requeued_in_held_state" ->
                "it failed to start, and was held; ask an admin";
            case "BeginTime" -> "its start time (--begin) has not come";
            case "JobArrayTaskLimit" -> "as many of the array's tasks are running as its % throttle allows";
            case "PartitionTimeLimit" -> "it asks for more time than its partition allows, so it will never start";
            case "PartitionNodeLimit" ->
                "it asks for a number of nodes that its partition does not allow, or that are not all up";
            case "PartitionConfig", "BadConstraints" -> "no set of nodes in its partition can meet its request";
            case "MaxMemPerLimit" -> "it asks for more memory than its partition allows, so it will never start";
            case "PartitionDown", "PartitionInactive" -> "its partition is not starting jobs";
            case "Reservation" -> "its reservation has not begun, or is full";
            case "Licenses" -> "it waits for a software licence";
            case "InvalidAccount", "AccountNotAllowed" -> "its account is not valid in its partition";
            case "InvalidQOS", "QOSNotAllowed" -> "its QOS is not valid for its account or partition";
            case "Cleaning", "Prolog" -> "its nodes are being made ready";
            default -> byPattern(reason);
        };
    }

    /** Whether it waits for room on the nodes, so that a smaller request could start sooner. */
    static boolean waitsForResources(String reason) {
        return waitsItsTurn(reason) || isForNodes(reason);
    }

    /** Whether only other jobs are in its way, so that past waits say something of it. */
    static boolean waitsItsTurn(String reason) {
        return List.of("", "None", "Priority", "Resources").contains(reason);
    }

    private static boolean isForNodes(String reason) {
        return reason.startsWith("ReqNodeNotAvail") || reason.startsWith("Nodes_required") || reason.equals("NodeDown");
    }

    private static String byPattern(String reason) {
        if (isForNodes(reason)) {
            return reason.contains("maintenance")
                    ? "it would still be running when maintenance begins; a shorter --time could start before then"
                    : "nodes that it needs are down, drained or reserved";
        }
        String owner = reason.startsWith("QOS") || reason.startsWith("Max")
                ? "QOS"
                : reason.startsWith("Assoc") ? "account" : "";
        if (owner.isEmpty()) {
            return "Slurm gives the reason " + reason;
        }
        String what = LIMITS.stream()
                .filter(limit -> limit.inReason().matcher(reason).find())
                .map(Limit::what)
                .findFirst()
                .orElse("resources");
        if (reason.startsWith("QOSMin")) {
            return "it asks for less than its QOS's minimum of " + what + ", so it will never start";
        }
        if (reason.contains("PerJob") || reason.contains("PerNode")) {
            return "it is over its " + owner + "'s limit on " + what + " for one job, so it will never start";
        }
        if (reason.contains("Minutes") && !reason.contains("Run")) {
            return "its " + owner + " has too little left of its budget of " + what;
        }
        return "with the jobs now running, it would exceed its " + owner + "'s limit on " + what
                + "; it can start when some of them end";
    }
}
