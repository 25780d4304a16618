package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** The service and the exported Lua, loaded in a real controller, give the same rulings. */
@Alone
class LuaAgreementTest {
    private static final String ADA = "games";
    private static final String BOB = "man";
    private static final int REQUESTS = 280;
    private static final int UPDATES = 120;

    private static final String LIMITS = """
            [[limit]]
            name = "size"
            max_mem = "100G"
            max_cpus = 48
            max_nodes = 3
            max_array_width = 20
            action = "refuse"
            [[limit]]
            name = "course"
            accounts = ["course"]
            exempt.partitions = ["gpu"]
            max_mem = "32G"
            max_time = "10h"
            action = "refuse"
            [[limit]]
            name = "per-cpu"
            partitions = ["compute", "threads"]
            exempt.users = ["man"]
            max_mem_per_cpu = "6G"
            action = "justify"
            [[limit]]
            name = "gpu"
            partitions = ["gpu"]
            min_gpus = 1
            max_gpus = 4
            max_cpus_per_gpu = 8
            max_mem_per_gpu = "40G"
            action = "refuse"
            [[limit]]
            name = "shells"
            interactive = true
            max_time = "2h"
            action = "justify"
            [[limit]]
            name = "seen"
            min_gpus = 999
            """;

    /**
     * Each prints the first limit that stops the job, or "accepted". The service warns of "seen" for any job that it lets in,
     * so silence is a missed deadline and no ruling, unless sbatch itself has rejected the options.
     */
    private static final String RULING = """
            named() {
              tr -s ' [:space:]' ' ' <<<"$1" | grep -oP "(?<!may exceed the )site's limit .(?!seen).[a-z-]*" | grep -m1 -oP '[a-z-]+$' || echo accepted
            }
            by_service() {
              while said=$(SADVISE_OUTPUT=always SADVISE_MODE=off sbatch --test-only "$@" --wrap=true 2>&1)
                [[ $said == *"cannot be read"* || ($said != *sadvise* && $said =~ "to start at"|"allocation failure") ]]; do sleep 0.1; done
              named "$said"
            }
            by_lua() { named "$(sbatch --hold "$@" --wrap=true 2>&1)"; }
            """;

    private static PrivateSlurm slurm;
    private static Site site;
    private static List<Login> withPlugin;
    private static List<Login> without;
    private static List<Case> cases;
    private static List<String> byService;

    /**
     * @param request the job's options, after the update if there is one
     * @param before those of the job that is updated; empty for a submission
     */
    private record Case(int user, String request, String before, String update) {}

    @BeforeAll
    static void askTheServiceAndThenLoadTheExport() {
        slurm = PrivateSlurm.start(GpuLimitsTest.NODES);
        site = new Site(slurm);
        Login admin = site.login("root");
        admin.run("sacctmgr -i add account course,physics && sacctmgr -i add user " + ADA
                        + " account=course && sacctmgr -i add user " + BOB + " account=physics")
                .ok();
        withPlugin = List.of(site.login(ADA), site.login(BOB));
        without = List.of(slurm.login().as(ADA), slurm.login().as(BOB));
        site.start();
        withPlugin.forEach(user -> user.submitUntil("sbatch --test-only --mem=900G --wrap=probe", "rare-tier"));
        site.configure(LIMITS);
        admin.run("sadvise override grant account:physics size --up-to mem=200G --reason survey"
                        + " && sadvise override grant " + ADA + " course --up-to time=20h --reason thesis")
                .ok();
        cases = seededCases(new Random(13));
        byService = rulings(withPlugin, each -> "by_service " + each.request);

        admin.run("sadvise policy export lua >" + slurm.directory() + "/job_submit.lua && echo JobSubmitPlugins=lua >>"
                        + slurm.directory() + "/extra.conf && scontrol reconfigure")
                .ok();
        Shell.await(
                "the Lua is loaded",
                () -> without.get(0)
                        .run("sbatch --test-only -N 4 --wrap=true")
                        .err()
                        .contains("\"size\""));
        admin.run("chmod a+r " + slurm.directory() + "/log/slurmctld.log").ok();
    }

    /** A command that updates a job, and prints why that was refused. Slurm 22.05 has that only in its log. */
    private static String update(String id, String fields) {
        String raw = id.contains("+") ? "$((" + id + "))" : id;
        return "scontrol update job " + id + " " + fields + " &>/dev/null || { grep -F \"update of job " + raw + ":\" "
                + slurm.directory() + "/log/slurmctld.log | tail -1; false; }";
    }

    @AfterAll
    static void stop() {
        without.forEach(Login::close);
        site.close();
        slurm.close();
    }

    @Test
    void seededRequestsAndUpdatesGetTheSameRulings() {
        List<String> byLua = rulings(
                without,
                each -> each.update.isEmpty()
                        ? "by_lua " + each.request
                        : "id=$(sbatch --parsable --hold " + each.before + " --wrap=true) && named \"$("
                                + update("$id", each.update) + ")\"");
        assertThat(IntStream.range(0, cases.size())
                        .filter(i -> !byService.get(i).equals(byLua.get(i)))
                        .mapToObj(i -> cases.get(i) + ": " + byService.get(i) + " by the service, " + byLua.get(i)
                                + " by the Lua\n"))
                .isEmpty();
        assertThat(byLua).hasSize(400);
        for (List<String> part : List.of(byLua.subList(0, REQUESTS), byLua.subList(REQUESTS, byLua.size()))) {
            assertThat(part).contains("size", "course", "per-cpu", "gpu");
            assertThat(Collections.frequency(part, "accepted")).isBetween(part.size() / 4, part.size() * 3 / 4);
        }
    }

    @Test
    void aReasonReachesTheControllerFromEveryCommand() {
        for (String command : List.of(
                "srun --test-only -t 3:00:00 %s true",
                "salloc --no-shell -t 3:00:00 %s", "sbatch --test-only --export=NONE --mem=7G %s --wrap=true")) {
            assertThat(without.get(0).run(command.formatted("")).err()).contains("reason=why it needs this");
            without.get(0)
                    .run(command.formatted("--comment='reason=debugging a crash'"))
                    .ok();
            withPlugin
                    .get(0)
                    .run("SADVISE_REASON='debugging a crash' " + command.formatted(""))
                    .ok();
        }
    }

    @Test
    void anUpdateIsRefusedOnlyForWhatItMakesWorse() {
        Login ada = without.get(0);
        String id = ada.run("sbatch --parsable --hold --mem=9G --comment='reason=a large table' --wrap=true")
                .ok();
        ada.run(update(id, "TimeLimit=5")).ok();
        ada.run(update(id, "MinMemoryNode=8000")).ok();
        assertThat(ada.run(update(id, "MinMemoryNode=9000")).out()).contains("\"per-cpu\"");
        ada.run(update(id, "MinMemoryNode=9000 Comment='reason=a larger table'"))
                .ok();
        assertThat(ada.run(update(id, "CPUsPerTask=30")).out()).contains("NumTasks and CPUsPerTask together");
    }

    @Test
    void anUpdateThatNamesMoreNodesMustGiveTheirCount() {
        Login bob = without.get(1);
        String id = bob.run("sbatch --parsable --hold -p gpu --gres=gpu:2 --wrap=true")
                .ok();
        bob.run(update(id, "ReqNodeList=g2")).ok();
        assertThat(bob.run(update(id, "ReqNodeList=g1,g[2-3]")).out()).contains("NumNodes with ReqNodeList");
        assertThat(bob.run(update(id, "ReqNodeList=g1,g[2-3] NumNodes=3")).out())
                .contains("\"gpu\"");
        bob.run(update(id, "ReqNodeList=g[1-2] NumNodes=2")).ok();
        assertThat(bob.run(update(id, "Gres=gpu:4")).out()).contains("\"gpu\"");
    }

    @Test
    void aComponentOfAHeterogeneousJobCanShrinkButNotGrow() {
        Login bob = without.get(1);
        String id = bob.run("sbatch --parsable --hold -c 30 --mem=1G : -c 2 --wrap=true")
                .ok();
        assertThat(bob.run(update(id + "+1", "NumCPUs=20")).out()).contains("heterogeneous job's sum");
        bob.run(update(id + "+1", "TimeLimit=5")).ok();
    }

    /** One ruling for each case, from shells that each take a few. */
    private static List<String> rulings(List<Login> users, Function<Case, String> command) {
        String[] rulings = new String[cases.size()];
        Map<List<Integer>, List<Integer>> batches = IntStream.range(0, cases.size())
                .boxed()
                .collect(Collectors.groupingBy(i -> List.of(cases.get(i).user, i / 50)));
        batches.forEach((batch, numbers) -> {
            Result said = users.get(batch.get(0))
                    .run(RULING + numbers.stream().map(cases::get).map(command).collect(Collectors.joining("\n")));
            List<String> lines = said.out().lines().toList();
            assertThat(lines).as(said.err()).hasSameSizeAs(numbers);
            IntStream.range(0, lines.size()).forEach(i -> rulings[numbers.get(i)] = lines.get(i));
        });
        return List.of(rulings);
    }

    private static List<Case> seededCases(Random random) {
        return Stream.concat(
                        Stream.generate(() -> new Case(random.nextInt(2), request(random), "", ""))
                                .limit(REQUESTS),
                        Stream.generate(() -> updated(random)).limit(UPDATES))
                .toList();
    }

    private static String request(Random random) {
        String partition = pick(random, "", "", "-p gpu", "-p gpu", "-p threads", "-p compute,gpu");
        String gpus = partition.contains("gpu")
                ? pick(random, "", "--gres=gpu:1", "--gres=gpu:a100:2", "--gpus=2", "--gpus=6", "--gpus-per-node=4")
                : "";
        String tasks =
                pick(random, "", "", "", "-n 2", "-n 40", "-N 2", "-N 2 --ntasks-per-node=3", "-N 1-4", "-N 1-2 -n 4");
        String cpus = pick(random, "", "", "-c 1", "-c 3", "-c 8", "-c 16", gpus.isEmpty() ? "" : "--cpus-per-gpu=9");
        String memory = pick(
                random,
                "",
                "",
                "--mem=4G",
                "--mem=32G",
                "--mem=33G",
                "--mem=150G",
                "--mem=0",
                "--mem-per-cpu=1900M",
                "--mem-per-cpu=500M",
                "--mem-per-cpu=7G",
                gpus.isEmpty() ? "" : "--mem-per-gpu=41G");
        String time = pick(random, "", "", "-t 30", "-t 10:00:00", "-t 15:00:00", "-t 0");
        String other = pick(
                random,
                "",
                "",
                "",
                "",
                "--exclusive",
                "--exclusive -w n1",
                "--threads-per-core=1",
                "--ntasks-per-core=1",
                "--hint=compute_bound",
                "--array=1-21",
                "--array=1-90%20",
                ": -c 20 --mem=8G",
                "--comment=reason=because");
        return String.join(" ", partition, gpus, tasks, cpus, memory, time, other)
                .strip()
                .replaceAll(" +", " ");
    }

    /** A job within the limits, and a change to it. Later options replace earlier ones. */
    private static Case updated(Random random) {
        String place = pick(random, "", "", "-p threads", "-p gpu --gres=gpu:2", "--exclusive");
        String tasks = pick(random, "-N 1 -c 2", "-N 1 -n 2 -c 2", "-N 1 -c 4");
        String memory = pick(random, "--mem=4G", "--mem-per-cpu=500M");
        String rest = " -t 9:00:00 " + place + " " + tasks;
        String job = memory + rest;
        String mib = pick(random, "1000", "13000", "33000", "90000", "110000");
        String perCpu = pick(random, "1000", "1900", "6500", "20000");
        String nodes = place.isEmpty() || place.contains("gpu") ? pick(random, "2", "3", "4") : "2";
        String count = pick(random, "2", "4", "8");
        String throttle = pick(random, "10", "20", "21", "0");
        int user = random.nextInt(2);
        return switch (random.nextInt(8)) {
            case 0 -> new Case(user, job + " -t 30", job, "TimeLimit=30");
            case 1 -> new Case(user, "--mem=" + mib + rest, job, "MinMemoryNode=" + mib);
            case 2 -> new Case(user, "--mem-per-cpu=" + perCpu + rest, job, "MinMemoryCPU=" + perCpu);
            case 3 -> new Case(user, job + " -N " + nodes + " -n " + nodes, job, "NumNodes=" + nodes + "-" + nodes);
            case 4 -> new Case(user, job + " -n " + count + " -c 4", job, "NumTasks=" + count + " CPUsPerTask=4");
            case 5 ->
                new Case(
                        user,
                        job + " --array=1-50%" + throttle,
                        job + " --array=1-50%5",
                        "ArrayTaskThrottle=" + throttle);
            case 6 -> new Case(user, job + " -p gpu", job, "Partition=gpu");
            default -> new Case(user, job + " -p gpu --gres=gpu:" + count, job, "Partition=gpu Gres=gpu:" + count);
        };
    }

    private static String pick(Random random, String... values) {
        return values[random.nextInt(values.length)];
    }
}
