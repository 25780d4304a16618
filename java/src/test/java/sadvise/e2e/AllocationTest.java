package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.ExpectedAllocation;
import sadvise.job.Memory;
import sadvise.lab.Examples;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.scheduler.slurm.SlurmCommands;

/** 400 seeded requests, each compared with what Slurm really allocates to it, and to it after sadvise's suggestions. */
class AllocationTest {
    private static final String PARTITIONS = """
            GresTypes=gpu
            AccountingStorageTRES=gres/gpu
            PartitionName=shared Nodes=n[1-2]
            PartitionName=whole Nodes=n[1-2] OverSubscribe=EXCLUSIVE
            PartitionName=gpu Nodes=n[1-2] DefCpuPerGPU=3 DefMemPerGPU=5000
            PartitionName=capped Nodes=n[1-2] MaxMemPerCPU=4000
            """;
    private static final Pattern TRES = Pattern.compile(" (?:Alloc)?TRES=cpu=(\\d+),mem=([\\d.]+)([MG])(\\S*)");
    private static final Pattern GPUS = Pattern.compile("gres/gpu=(\\d+)");
    private static final Pattern BILLED = Pattern.compile("allocate and bill (\\d+) CPUs");

    private static final List<String> RARE_LAYOUTS = List.of(
            "-p shared -N1 --gres=gpu:2 --ntasks-per-gpu=3 -c2 --mem-per-cpu=1000",
            "-p shared -N1 -n4 --ntasks-per-gpu=2 -c4 --mem-per-cpu=3G",
            "-p gpu -N2 --gres=gpu:a100:3 --ntasks-per-gpu=2 -c2",
            "-p shared -N1 -n5 -c3 --ntasks-per-core=1 --mem-per-cpu=1000",
            "-p shared -N1 -n4 -c3 --hint=compute_bound --mem-per-cpu=1000",
            "-p shared -N2 -n400 -c4 --overcommit --mem-per-cpu=1000",
            "-p shared -B 2:4:2 --mem-per-cpu=1000");

    private record Granted(int cpus, Memory memory, int gpus) {}

    @ParameterizedTest
    @CsvSource({
        "220, Sockets=2 CoresPerSocket=8 ThreadsPerCore=2, CR_Core_Memory",
        "60, Sockets=2 CoresPerSocket=8 ThreadsPerCore=2, 'CR_Core_Memory,CR_ONE_TASK_PER_CORE'",
        "60, Sockets=2 CoresPerSocket=8 ThreadsPerCore=2, CR_CPU_Memory",
        "60, CPUs=32 Sockets=2 CoresPerSocket=16 ThreadsPerCore=2, CR_Core_Memory"
    })
    void expectsWhatSlurmAllocatesAndSuggestsWhatItAccepts(int count, String node, String select) throws Exception {
        try (PrivateSlurm slurm = PrivateSlurm.start(Map.of(
                        "extra.conf", PARTITIONS + "SelectTypeParameters=" + select,
                        "node.conf", node + " RealMemory=126000 Gres=gpu:a100:4",
                        "gres.conf", "Name=gpu Type=a100 File=/dev/null,/dev/zero,/dev/full,/dev/random"));
                Login login = slurm.login()) {
            // Its other nodes do not exist, so it must never be suggested.
            login.run("scontrol update PartitionName=compute State=INACTIVE").ok();
            Cluster cluster = ClusterSnapshot.fetch(new SlurmCommands(login.environment()))
                    .toCluster();
            List<String> requests = requests(count, new Random((node + select).hashCode()));
            List<JsonNode> advice = check(login, requests);
            SoftAssertions softly = new SoftAssertions();
            int granted = 0;
            int exact = 0;
            int suggestions = 0;
            int refusedInSilence = 0;
            for (int i = 0; i < requests.size(); i++) {
                String options = requests.get(i);
                JsonNode findings = advice.get(i);
                Granted real = allocate(login, options).orElse(null);
                EffectiveRequest expected =
                        Examples.jobOnCluster(cluster, options).effective();
                boolean unfit = findings.findValuesAsText("rule").contains("request-unfit");
                if (real != null) {
                    if (i < count) {
                        granted++;
                        exact += expected.allocation().exact() ? 1 : 0;
                    } else if (select.contains("Core") && node.startsWith("Sockets")) {
                        // For these sadvise claims only a lower bound, which on whole cores is the figure itself.
                        softly.assertThat(expected.allocation().cpus())
                                .as(options)
                                .isEqualTo(real.cpus());
                    }
                    softly.assertThat(unfit)
                            .as("%s is called unfit: %s", options, findings)
                            .isFalse();
                    compare(softly, options, expected, findings, real);
                } else if (!unfit) {
                    refusedInSilence++;
                }
                List<String> changes = new ArrayList<>();
                findings.findValues("directives")
                        .forEach(list ->
                                list.forEach(line -> changes.add(line.asText().replace("#SBATCH ", ""))));
                if (!changes.isEmpty()) {
                    suggestions++;
                    String changed = options + " " + String.join(" ", changes);
                    EffectiveRequest after =
                            Examples.jobOnCluster(cluster, changed).effective();
                    softly.assertThat(allocate(login, changed)).as(changed).isPresent();
                    softly.assertThat(List.of(after.tasks(), after.gpus()))
                            .as(changed)
                            .isEqualTo(List.of(expected.tasks(), expected.gpus()));
                }
            }
            System.out.printf(
                    "%s: %d requests, %d granted, %d expected exactly, %d with suggestions, %d refused with no finding%n",
                    select, count, granted, exact, suggestions, refusedInSilence);
            softly.assertAll();
            assertThat(granted).isGreaterThan(count * 3 / 5);
            assertThat(exact).isGreaterThan(granted * 3 / 5);
            assertThat(suggestions).isGreaterThan(count / 20);
            assertThat(refusedInSilence).isLessThan(count / 10);
        }
    }

    private static void compare(
            SoftAssertions softly, String options, EffectiveRequest expected, JsonNode findings, Granted real) {
        ExpectedAllocation allocation = expected.allocation();
        if (allocation.exact()) {
            softly.assertThat(List.of(allocation.cpus(), allocation.gpus()))
                    .as("CPUs and GPUs of " + options)
                    .isEqualTo(List.of(real.cpus(), real.gpus()));
            // Slurm rounds large amounts to a hundredth of a GiB.
            softly.assertThat(allocation.memory().mib())
                    .as("MiB of " + options)
                    .isBetween(real.memory().mib() - 6, real.memory().mib() + 6);
        } else if (!options.contains("capped")) {
            softly.assertThat(allocation.cpus()).as("least CPUs of " + options).isLessThanOrEqualTo(real.cpus());
            softly.assertThat(allocation.memory().mib())
                    .as("least MiB of " + options)
                    .isLessThanOrEqualTo(real.memory().mib() + 6);
        }
        Matcher billed = BILLED.matcher(findings.toString());
        if (billed.find()) {
            softly.assertThat(Integer.parseInt(billed.group(1)) * expected.nodes())
                    .as("CPUs billed for " + options)
                    .isEqualTo(real.cpus());
        }
    }

    private static List<String> requests(int count, Random random) {
        List<String> requests = new ArrayList<>();
        while (requests.size() < count) {
            String partition = pick(random, "shared", "shared", "whole", "gpu", "gpu", "capped");
            String gpus = partition.equals("gpu") || random.nextInt(3) == 0
                    ? pick(random, "--gres=gpu:1", "--gres=gpu:a100:3", "--gpus-per-node=2", "--gpus=2")
                    : "";
            requests.add(String.join(
                    " ",
                    "-p " + partition,
                    pick(
                            random,
                            "",
                            "",
                            "",
                            "-N1 -n3",
                            "-n4",
                            "-N2",
                            "-N2 --ntasks-per-node=3",
                            "-N2 -n5",
                            "-N1 --ntasks-per-node=8"),
                    gpus,
                    pick(
                            random,
                            "",
                            "",
                            "",
                            "-c1",
                            "-c2",
                            "-c3",
                            "-c4",
                            "-c12",
                            gpus.isEmpty() ? "-c7" : "--cpus-per-gpu=5"),
                    pick(
                            random,
                            "",
                            "",
                            "--mem=7000",
                            "--mem=0",
                            "--mem=128G",
                            "--mem-per-cpu=1000",
                            "--mem-per-cpu=3G",
                            "--mem-per-cpu=4G",
                            "--mem-per-cpu=20G",
                            gpus.isEmpty() ? "--mem=30G" : pick(random, "--mem-per-gpu=1100", "--mem-per-gpu=40G")),
                    pick(random, "", "", "", "", "", "--exclusive", "--hint=nomultithread", "--threads-per-core=1")));
        }
        requests.addAll(RARE_LAYOUTS);
        return requests;
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static List<JsonNode> check(Login login, List<String> requests) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("check", "--format", "json"));
        for (int i = 0; i < requests.size(); i++) {
            arguments.add(login.write(i + ".sh", "#!/bin/sh\n#SBATCH " + requests.get(i) + "\nsrun solve\n")
                    .toString());
        }
        Result result = InProcess.as(login).run(arguments.toArray(String[]::new));
        List<JsonNode> findings = new ObjectMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(result.out()).readAll().stream()
                        .map(report -> report.get("findings"))
                        .toList();
        assertThat(findings).as(result.err()).hasSameSizeAs(requests);
        return findings;
    }

    /** What the idle cluster gives a request at once, if anything. */
    private static Optional<Granted> allocate(Login login, String options) {
        String job = login.run("id=$(salloc --no-shell --immediate " + options
                        + " 2>&1 | sed -n 's/.*Granted job allocation //p');"
                        + " [ -z \"$id\" ] || { scontrol -o show job $id && scancel $id"
                        + " && until [ -z \"$(squeue -h)\" ]; do sleep 0.01; done; }")
                .ok();
        if (job.isEmpty()) {
            return Optional.empty();
        }
        Matcher tres = TRES.matcher(job);
        assertThat(tres.find()).as(job).isTrue();
        Matcher gpus = GPUS.matcher(tres.group(4));
        Memory unit = tres.group(3).equals("G") ? Memory.ofGib(1) : Memory.ofMib(1);
        return Optional.of(new Granted(
                Integer.parseInt(tres.group(1)),
                unit.times(Double.parseDouble(tres.group(2))),
                gpus.find() ? Integer.parseInt(gpus.group(1)) : 0));
    }
}
