package sadvise.scheduler.slurm.control;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.discovery.ScontrolFields;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TresList;

/** The limits that Slurm holds a user's request to, and does not check when an Operator changes a job. */
public final class SlurmLimits {
    private static final Pattern WALL_LIMIT = Pattern.compile("(\\d+)\\((\\d+)[.\\d]*\\)");

    /** An association or a QOS, with its usage. */
    private record LimitSet(String name, ScontrolFields fields) {}

    /** What the controller does not show of a QOS. */
    private record QosOptions(String flags, double usageFactor) {}

    private final Map<String, ScontrolFields> partitions = new HashMap<>();
    private final Map<String, ScontrolFields> associationsById = new HashMap<>();
    private final Map<String, ScontrolFields> accounts = new HashMap<>();
    private final Map<String, String> qosLines = new HashMap<>();
    private final Map<String, QosOptions> qosOptions = new HashMap<>();
    private final Reservations reservations;

    /**
     * Reads what {@link SlurmController#limits} asks for.
     *
     * @param qosTable lines of name, flags and usage factor
     */
    public SlurmLimits(String partitionLines, String assocMgrLines, String qosTable, String reservationLines) {
        partitionLines
                .lines()
                .map(ScontrolFields::ofPairs)
                .forEach(each -> partitions.put(each.text("PartitionName"), each));
        for (String line : assocMgrLines.lines().toList()) {
            if (line.startsWith("QOS=")) {
                qosLines.put(beforeParenthesis(ScontrolFields.ofPairs(line).text("QOS")), line);
            } else if (line.startsWith("ClusterName=")) {
                ScontrolFields association = ScontrolFields.ofPairs(line);
                associationsById.putIfAbsent(association.text("ID"), association);
                if (association.text("UserName").isEmpty()) {
                    accounts.putIfAbsent(association.text("Account"), association);
                }
            }
        }
        for (String line : qosTable.lines().toList()) {
            List<String> cells = SlurmValues.split(line, "|");
            if (cells.size() == 3 && cells.get(2).matches("\\d+(\\.\\d+)?")) {
                qosOptions.put(cells.get(0), new QosOptions(cells.get(1), Double.parseDouble(cells.get(2))));
            }
        }
        reservations = new Reservations(reservationLines);
    }

    /** The longest time limit that the job's user could have asked for, in the partition and QOS that it has now. */
    public Ceiling time(QueuedJob job, Instant now) {
        Instant start = job.isRunning() && job.end() != null ? job.end().minusSeconds(job.limitMinutes() * 60) : now;
        Ceiling most = reservations.minutesFrom(start, job);
        if (job.deadline() != null) {
            most = most.min(new Ceiling(Duration.between(start, job.deadline()).toMinutes(), "its deadline"));
        }
        for (String name : job.partitions()) {
            most = most.min(sharedMinutes(job, name));
        }
        return most.min(timeOfOneJob(job));
    }

    /** The same by the limits alone that depend on no other job and no date. */
    public Ceiling timeOfOneJob(QueuedJob job) {
        Ceiling most = Ceiling.NONE;
        for (String name : job.partitions()) {
            ScontrolFields partition = partitions.get(name);
            if (partition == null) {
                return new Ceiling(0, "partition " + name);
            }
            Duration maxTime = Durations.parse(partition.text("MaxTime")).orElse(null);
            if (maxTime != null && !optionsOf(job).flags.contains("PartitionTimeLimit")) {
                most = most.min(new Ceiling(maxTime.toMinutes(), "partition " + name));
            }
            List<LimitSet> order = inOrderOfPrecedence(job, name);
            most = most.min(firstThatSets(order, "MaxWallPJ", "")).min(tresMinutes(job, order));
        }
        return most;
    }

    /** The most memory, for each node or for each CPU, that the job's user could have asked for. */
    public Ceiling memory(QueuedJob job, boolean perCpu) {
        String name = job.partitions().get(0);
        List<LimitSet> order = inOrderOfPrecedence(job, name);
        Ceiling total = firstThatSets(order, "MaxTRESPJ", "mem");
        for (LimitSet set : sharedWithOthers(job, name)) {
            for (String limit : List.of("GrpTRES", "MaxTRESPU", "MaxTRESPA")) {
                total = total.min(firstThatSets(List.of(set), limit, "mem"));
            }
        }
        ScontrolFields partition = partitions.getOrDefault(name, ScontrolFields.ofPairs(""));
        Ceiling perNode = firstThatSets(order, "MaxTRESPN", "mem")
                .min(firstThatSets(List.of(new LimitSet("partition " + name, partition)), "MaxMemPerNode", ""));
        return divided(total, perCpu ? job.cpus() : job.nodes())
                .min(divided(perNode, perCpu ? (job.cpus() + job.nodes() - 1) / job.nodes() : 1));
    }

    /** Whether more time for this job leaves less for others, so that these figures are then out of date. */
    public boolean sharesMinutes(QueuedJob job) {
        return job.partitions().stream()
                .anyMatch(name -> !sharedMinutes(job, name).equals(Ceiling.NONE));
    }

    private Ceiling tresMinutes(QueuedJob job, List<LimitSet> order) {
        Ceiling most = Ceiling.NONE;
        for (Map.Entry<String, Double> held : chargedPerMinute(job).entrySet()) {
            most = most.min(divided(firstThatSets(order, "MaxTRESMinsPJ", held.getKey()), held.getValue()));
        }
        return most;
    }

    /** The job's own limit, and what is left of the minutes that it shares with other jobs. */
    private Ceiling sharedMinutes(QueuedJob job, String partition) {
        Ceiling most = Ceiling.NONE;
        // Slurm already counts the rest of a running job's limit as in use.
        long counted = job.isRunning() ? job.limitMinutes() : 0;
        for (LimitSet set : sharedWithOthers(job, partition)) {
            Matcher wall = WALL_LIMIT.matcher(set.fields.text("GrpWall"));
            if (wall.matches()) {
                long left = Long.parseLong(wall.group(1)) - Long.parseLong(wall.group(2));
                most = most.min(new Ceiling(job.used().toMinutes() + left, set.name));
            }
            for (Map.Entry<String, Double> held : chargedPerMinute(job).entrySet()) {
                long running = usage(new TresList(set.fields.text("GrpTRESRunMins")).get(held.getKey()));
                for (String limit : List.of("GrpTRESMins", "GrpTRESRunMins", "MaxTRESRunMinsPU", "MaxTRESRunMinsPA")) {
                    Ceiling whole = firstThatSets(List.of(set), limit, held.getKey());
                    if (!whole.equals(Ceiling.NONE)) {
                        long used = usage(new TresList(set.fields.text(limit)).get(held.getKey()))
                                + (limit.equals("GrpTRESMins") ? running : 0);
                        most = most.min(
                                new Ceiling(counted + (long) ((whole.amount() - used) / held.getValue()), set.name));
                    }
                }
            }
        }
        return most;
    }

    /** For a limit on one job, the partition's QOS comes first unless the job's overrides it, and the association last. */
    private List<LimitSet> inOrderOfPrecedence(QueuedJob job, String partition) {
        String shared =
                partitions.containsKey(partition) ? partitions.get(partition).text("QoS") : "";
        List<LimitSet> sets = new ArrayList<>();
        for (String qos : optionsOf(job).flags.contains("OverPartQOS")
                ? List.of(job.qos(), shared)
                : List.of(shared, job.qos())) {
            String line = qosLines.get(qos);
            if (line != null) {
                // The line goes on with the usage of each account and user, in braces.
                String own = line.replaceFirst(" Account Limits=.*", "")
                        + inBraces(line, Pattern.quote(job.account()))
                        + inBraces(line, Pattern.quote(job.user()) + "\\(\\d+\\)");
                sets.add(new LimitSet("QOS " + qos, ScontrolFields.ofPairs(own)));
            }
        }
        ScontrolFields association = associationsById.get(job.association());
        if (association != null) {
            sets.add(new LimitSet("account " + job.account(), association));
        }
        return sets;
    }

    private List<LimitSet> sharedWithOthers(QueuedJob job, String partition) {
        List<LimitSet> sets = inOrderOfPrecedence(job, partition);
        Set<String> seen = new HashSet<>();
        for (String name = job.account(); accounts.containsKey(name) && seen.add(name); ) {
            ScontrolFields account = accounts.get(name);
            sets.add(new LimitSet("account " + name, account));
            name = beforeParenthesis(account.text("ParentAccount"));
        }
        return sets;
    }

    /** @param tres empty for a limit that is one number */
    private static Ceiling firstThatSets(List<LimitSet> order, String limit, String tres) {
        for (LimitSet set : order) {
            String text = set.fields.text(limit);
            String amount = beforeParenthesis(tres.isEmpty() ? text : new TresList(text).get(tres));
            if (amount.matches("\\d{1,18}")) {
                return new Ceiling(Long.parseLong(amount), set.name);
            }
        }
        return Ceiling.NONE;
    }

    private Map<String, Double> chargedPerMinute(QueuedJob job) {
        Map<String, Double> amounts = new HashMap<>();
        for (String entry : SlurmValues.split(job.tres().text(), ",")) {
            String tres = entry.replaceFirst("=.*", "");
            // Sizes are counted in MiB, and a bare number is read as one.
            Memory amount = SlurmValues.positiveMebibytes(job.tres().get(tres));
            if (amount != null && optionsOf(job).usageFactor > 0) {
                amounts.put(tres, amount.mib() * optionsOf(job).usageFactor);
            }
        }
        return amounts;
    }

    private QosOptions optionsOf(QueuedJob job) {
        return qosOptions.getOrDefault(job.qos(), new QosOptions("", 1));
    }

    private static Ceiling divided(Ceiling whole, double parts) {
        return whole.equals(Ceiling.NONE) ? whole : new Ceiling((long) (whole.amount() / parts), whole.source());
    }

    private static String inBraces(String line, String owner) {
        Matcher part = Pattern.compile(" " + owner + "=\\{([^}]*)}").matcher(line);
        return part.find() ? " " + part.group(1) : "";
    }

    /** Of a limit and its usage, such as {@code 500(20)} or {@code N(20)}. */
    private static long usage(String text) {
        return text.matches(".*\\(\\d{1,18}\\)") ? Long.parseLong(text.replaceAll(".*\\(|\\)", "")) : 0;
    }

    private static String beforeParenthesis(String text) {
        return text.replaceFirst("\\(.*", "");
    }
}
