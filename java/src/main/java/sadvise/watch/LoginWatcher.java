package sadvise.watch;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sadvise.cluster.Cluster;
import sadvise.config.WatchConfig;
import sadvise.job.Digest;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.notify.MessagePart;
import sadvise.policy.AuditEvent;
import sadvise.query.GuardStatus;
import sadvise.store.Store;
import sadvise.store.WatchTables;
import sadvise.system.ProcessTable;
import sadvise.system.UnixUser;

/** Tells the owners of heavy work on this login node. It signals no process. */
public final class LoginWatcher {
    private static final String TOPIC = "login-node";

    /** An owner hears of one program on one node once in this time. */
    private static final Duration QUIET_TIME = Duration.ofDays(1);

    private static final int DEEPEST_ANCESTOR = 64;

    /** A user's processes of one name count together, as a pool of workers does. */
    private record Program(long uid, String name) {}

    /** What a program used in one round. Forked processes share pages, so only the largest is sure. */
    private record Use(int processes, double cpuSeconds, Memory memory, Memory largest) {
        Use plus(Use other) {
            return new Use(
                    processes + other.processes,
                    cpuSeconds + other.cpuSeconds,
                    memory.plus(other.memory),
                    largest.max(other.largest));
        }
    }

    /** An unbroken series of rounds in which a program was heavy. */
    private record Heavy(Instant since, double cpuSeconds, Memory peak, Instant toldAt) {}

    private final ProcessTable table;
    private final Accounts accounts;
    private final WarningLog store;
    private final Supplier<WatchConfig.LoginNodes> config;
    private final Supplier<Cluster> cluster;
    private final Clock clock;
    private final Consumer<String> log;
    private Map<Long, ProcessTable.Entry> before = Map.of();
    private Map<Program, Heavy> heavy = new HashMap<>();
    private Instant roundAt = Instant.EPOCH;
    private volatile String problem = "";

    public LoginWatcher(
            ProcessTable table,
            Accounts accounts,
            Store store,
            Supplier<WatchConfig.LoginNodes> config,
            Supplier<Cluster> cluster,
            Clock clock,
            Consumer<String> log) {
        this.table = table;
        this.accounts = accounts;
        this.store = new WarningLog(store);
        this.config = config;
        this.cluster = cluster;
        this.clock = clock;
        this.log = log;
    }

    /** Runs a round if the site's interval has passed since the last. */
    public void runIfDue() {
        WatchConfig.LoginNodes site = config.get();
        Instant now = clock.instant();
        if (!site.enabled() || now.isBefore(roundAt)) {
            before = Map.of();
            heavy.clear();
            roundAt = Instant.EPOCH;
            return;
        }
        if (now.isBefore(roundAt.plus(site.interval()))) {
            return;
        }
        String found = "";
        try {
            round(site, now);
        } catch (IOException | InputException e) {
            found = String.valueOf(e.getMessage());
        }
        if (!found.equals(problem)) {
            log.accept(
                    found.isEmpty()
                            ? "this login node is watched"
                            : "watching this login node does not work: " + found);
        }
        problem = found;
    }

    public GuardStatus.State status() {
        boolean on = config.get().enabled();
        return new GuardStatus.State(on, on ? problem : "");
    }

    private void round(WatchConfig.LoginNodes site, Instant now) throws IOException, InputException {
        Instant last = roundAt;
        roundAt = now;
        Map<Long, ProcessTable.Entry> earlier = before;
        before = Map.of();
        if (!table.showsOtherUsers()) {
            throw new InputException("the service cannot see other users' processes; set ProtectProc=default with:"
                    + " systemctl edit sadvise, and if /proc is mounted with hidepid, SupplementaryGroups= its gid");
        }
        before = table.list().stream()
                .collect(Collectors.toMap(ProcessTable.Entry::pid, entry -> entry, (first, second) -> second));
        Map<Program, Heavy> next = new HashMap<>();
        Map<Program, Use> uses = earlier.isEmpty() ? Map.of() : uses(earlier, site);
        uses.forEach((program, use) -> {
            if (use.cpuSeconds >= site.cores() * seconds(last, now)
                    || !site.memory().exceeds(use.largest)) {
                Heavy was = heavy.getOrDefault(program, new Heavy(last, 0, Memory.ZERO, Instant.EPOCH));
                next.put(
                        program,
                        new Heavy(was.since, was.cpuSeconds + use.cpuSeconds, was.peak.max(use.memory), was.toldAt));
            }
        });
        heavy = next;
        for (Map.Entry<Program, Use> each : uses.entrySet()) {
            Heavy work = heavy.get(each.getKey());
            if (work != null
                    && !now.isBefore(work.since.plus(site.after()))
                    && now.isAfter(work.toldAt.plus(QUIET_TIME))) {
                UnixUser owner = accounts.find(Long.toString(each.getKey().uid)).orElse(null);
                if (owner != null && !site.exemptUsers().contains(owner.name())) {
                    tell(owner.name(), each.getKey().name, each.getValue().processes, work, site, now);
                    heavy.put(each.getKey(), new Heavy(work.since, work.cpuSeconds, work.peak, now));
                }
            }
        }
    }

    private Map<Program, Use> uses(Map<Long, ProcessTable.Entry> earlier, WatchConfig.LoginNodes site) {
        Map<Program, Use> uses = new HashMap<>();
        for (ProcessTable.Entry process : before.values()) {
            if (process.uid() >= site.minUid() && !isExempt(process.name(), site) && !isInAJob(process)) {
                ProcessTable.Entry was = earlier.get(process.pid());
                double used = process.cpuSeconds()
                        - (was != null && was.startTicks() == process.startTicks() ? was.cpuSeconds() : 0);
                uses.merge(
                        new Program(process.uid(), process.name()),
                        new Use(1, used, process.memory(), process.memory()),
                        Use::plus);
            }
        }
        return uses;
    }

    /** The kernel keeps 15 bytes of a name. */
    private static boolean isExempt(String name, WatchConfig.LoginNodes site) {
        return site.exemptPrograms().stream()
                .anyMatch(program -> program.equals(name) || (name.length() == 15 && program.startsWith(name)));
    }

    /** A login node can be a compute node too. */
    private boolean isInAJob(ProcessTable.Entry process) {
        ProcessTable.Entry ancestor = before.get(process.parent());
        for (int depth = 0; ancestor != null && depth < DEEPEST_ANCESTOR; depth++) {
            if (ancestor.name().equals("slurmstepd")) {
                return true;
            }
            ancestor = before.get(ancestor.parent());
        }
        return false;
    }

    private void tell(String user, String program, int processes, Heavy work, WatchConfig.LoginNodes site, Instant now)
            throws IOException, InputException {
        String host = table.hostName();
        Duration length = Duration.between(work.since, now);
        double cores = work.cpuSeconds / seconds(work.since, now);
        String detail = String.format(
                Locale.ROOT, "%.1f cores and %s on %s for %s", cores, work.peak, host, Durations.format(length));
        store.store().write(WatchTables.removeOlder(TOPIC, now.minus(QUIET_TIME)));
        store.advance(
                new WatchTables.Warning(
                        new WatchTables.WarningKey(user, Digest.of(host + " " + program), Instant.EPOCH, TOPIC),
                        1,
                        now),
                new AuditEvent(now, user, AuditEvent.Kind.ALERTED, TOPIC, program, detail, "", "", "", "", List.of()),
                new MessagePart.LoginNodeWork(
                        host,
                        program,
                        processes,
                        cores,
                        work.peak.mib(),
                        length.toMinutes(),
                        SrunOptions.fitting(cores, work.peak, length, cluster.get(), site.partition())));
    }

    private static double seconds(Instant from, Instant to) {
        return Duration.between(from, to).toMillis() / 1000.0;
    }
}
