package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** The limits that a GPU site writes, on a real Slurm with GPUs and hyperthreads. */
@Alone
class GpuLimitsTest {
    static final String NODES = """
            GresTypes=gpu
            AccountingStorageTRES=gres/gpu
            NodeName=g[1-4] NodeAddr=127.0.0.[21-24] CPUs=32 RealMemory=256000 Gres=gpu:a100:4 State=CLOUD Weight=30
            NodeName=h[1-4] NodeAddr=127.0.0.[31-34] Sockets=1 CoresPerSocket=16 ThreadsPerCore=2 RealMemory=128000 State=CLOUD Weight=30
            PartitionName=gpu Nodes=g[1-4] MaxTime=2-0 DefaultTime=2:00:00 DefCpuPerGPU=4 DefMemPerGPU=16000
            PartitionName=threads Nodes=h[1-4] MaxTime=12:00:00
            """;

    private static final String ADA = "games";
    private static final String BOB = "man";

    private static PrivateSlurm slurm;
    private static Site site;
    private static Login ada;
    private static Login bob;
    private static Login admin;

    @BeforeAll
    static void startTheService() {
        slurm = PrivateSlurm.start(NODES);
        site = new Site(slurm);
        ada = site.login(ADA);
        bob = site.login(BOB);
        admin = site.login("root");
        admin.run("sacctmgr -i add account course,physics && sacctmgr -i add user " + ADA
                        + " account=course && sacctmgr -i add user " + BOB + " account=physics")
                .ok();
        site.start();
        for (Login user : List.of(ada, bob)) {
            user.submitUntil("sbatch --test-only --mem=900G --wrap=probe", "rare-tier");
        }
    }

    @AfterAll
    static void stop() {
        site.close();
        slurm.close();
    }

    private static void limit(String name, String keys) {
        site.configure("[[limit]]\nname = \"" + name + "\"\n" + keys.replace("; ", "\n") + "\n");
    }

    private static Result submit(Login user, String options) {
        return user.run("sbatch --hold " + options + " --wrap=true");
    }

    private static String refusal(Result result) {
        assertThat(result.status()).as(result.out() + result.err()).isEqualTo(1);
        return (result.out() + result.err()).replaceAll("\\s+", " ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        max_mem = "32G"         | --exclusive --mem-per-cpu=1900M | 59.4G a node  | --mem-per-cpu=1G
        max_cpus = 3            | -p threads -c 3                 | 4 CPUs        | --cpus-per-task=2
        max_cpus = 16           | -p threads -n 16 --ntasks-per-core=1 | 32 CPUs  | --ntasks=8
        max_cpus = 16           | -p threads -n 16 --hint=compute_bound | 32 CPUs | --ntasks=8
        max_cpus = 16           | -p threads -B 1:8:2 -c 2        | 32 CPUs       | --cpus-per-task=1
        max_mem_per_cpu = "4G"  | -c 2 --mem=20G                  | 10G a CPU     | --mem=8G
        max_cpus_per_gpu = 8    | -p gpu --gres=gpu:2 -c 20       | 10 CPUs a GPU | --cpus-per-task=16
        max_mem_per_gpu = "10G" | -p gpu --gres=gpu:2             | 15.6G a GPU   | --mem=20G
        """)
    void aLimitCountsWhatTheJobGetsAndAcceptsWhatItSuggests(String bound, String options, String figure, String fix) {
        limit("it", bound + "; action = \"refuse\"");
        assertThat(refusal(submit(ada, options))).contains(figure, fix);
        submit(ada, options + " " + fix).ok();
    }

    @Test
    void tasksThatOvercommitShareTheirCpus() {
        limit("it", "max_cpus = 4; action = \"refuse\"");
        submit(ada, "-n 40 --overcommit").ok();
        assertThat(refusal(submit(ada, "-n 40 -c 6 --overcommit"))).contains("6 CPUs");
    }

    @Test
    void anAccountExemptsOnlyItsMembersAndANewOneAtOnce() {
        admin.run("sacctmgr -i add account survey").ok();
        limit("it", "max_cpus = 4; exempt.accounts = [\"survey\"]; action = \"refuse\"");
        assertThat(refusal(submit(bob, "-c 8 -A survey"))).contains("8 CPUs");
        admin.run("sacctmgr -i add user " + ADA + " account=survey").ok();
        submit(ada, "-c 8 -A survey").ok();
    }

    @Test
    void theComponentsOfAHeterogeneousJobAddUp() {
        limit("sum", "max_cpus = 8; action = \"refuse\"");
        assertThat(refusal(submit(ada, "-c 6 : -c 6"))).contains("12 CPUs, with the earlier components");
        submit(ada, "-c 6 : -c 2").ok();
    }

    @Test
    void aGpuJobThatStrandsOthersIsToldSoWithNoLimit() {
        site.configure("");
        assertThat(ada.runOnTerminal("sbatch --hold -p gpu --gres=gpu:1 -c 30 --wrap=true")
                        .ok())
                .contains("3 of a node's 4 GPUs", "--cpus-per-task=8");
    }

    @Test
    void theWorkedPolicyIsValidAndKeepsCpuJobsOffGpuNodes() throws IOException {
        String policy = Files.readString(Path.of("config/gpu-site.toml"));
        site.configure(policy.substring(policy.indexOf("[[limit]]")));
        assertThat(admin.run("sadvise policy check").ok()).contains("is valid, with 6 limits");
        assertThat(refusal(submit(ada, "-p gpu"))).contains("\"gpu-jobs-only\"", "asks for no GPU");
        submit(ada, "-p gpu --gres=gpu:1").ok();
    }

    @Test
    void policyCheckNamesUnknownAccountsAndQos() {
        limit("typos", "max_cpus = 1; accounts = [\"physic\", \"Course\"]; exempt.qos = [\"normal\", \"urgent\"]");
        assertThat(refusal(admin.run("sadvise policy check")))
                .contains("no account \"physic\"; did you mean \"physics\"?", "no QOS \"urgent\"")
                .doesNotContain("\"course\"", "no QOS \"normal\"");
    }

    @Test
    void aGrantHoldsUpToItsSizeForAUserOrAnAccount() {
        limit("big", "max_mem = \"32G\"; action = \"refuse\"");
        String grant = "sadvise override grant --reason 'a sky survey' ";
        assertThat(admin.run(grant + ADA + " big --up-to cpus=4").err()).contains("does not bound cpus; it bounds mem");
        assertThat(admin.run(grant + "account:physic big").err()).contains("no account \"physic\"");
        admin.run(grant + ADA + " big --up-to mem=40G && " + grant + "account:Physics big --up-to mem=64G")
                .ok();

        submit(ada, "--mem=40G").ok();
        assertThat(refusal(submit(ada, "--mem=64G"))).contains("grant allows up to 40G a node");
        submit(bob, "--mem=64G").ok();
        refusal(submit(bob, "--mem=900G"));
        assertThat(bob.run("sadvise override").ok())
                .contains("account:physics", "up to 64G a node")
                .doesNotContain(ADA, "survey");
        assertThat(ada.run("sadvise override").ok()).doesNotContain("physics");

        admin.run("sadvise override revoke account:physics big").ok();
        refusal(submit(bob, "--mem=64G"));
    }

    @Test
    void unusedHoursStopAPipedSubmission() {
        limit("waste", "max_unused_cpu_hours = 0.01; action = \"justify\"");
        // 32 idle CPUs for two seconds are 0.018 CPU-hours.
        assertThat(bob.awaitEnd(bob.run("sbatch --parsable -c 32 --mem=1G --wrap='sleep 2'")
                        .ok()))
                .isEqualTo("COMPLETED");
        assertThat(Shell.awaitText(
                        "CPU-hours",
                        () -> bob.run("sleep 1; sbatch --test-only -c 32 --mem=1G --wrap='sleep 2'")
                                .err()))
                .contains("\"waste\"");
        refusal(bob.run("echo '#!/bin/sh' | sbatch --hold -c 4"));
        submit(bob, "-c 1").ok();
        submit(ada, "-c 4").ok();
    }

    @Test
    void fixWritesNothingThatALimitWouldRefuse() {
        ada.run("printf '#!/bin/sh\\n#SBATCH -p gpu --gres=gpu:1 -c 30 --mem=60G\\ntrue\\n' | tee free.sh >limited.sh")
                .ok();
        site.configure("");
        ada.run("sadvise fix --write free.sh");
        limit("per-cpu", "max_mem_per_cpu = \"4G\"; action = \"refuse\"");
        assertThat(refusal(ada.run("sbatch --hold free.sh"))).contains("7680M a CPU");

        assertThat(ada.run("sadvise check limited.sh").out().replaceAll("\\s+", " "))
                .contains("\"per-cpu\" does not allow --cpus-per-task=8");
        ada.run("sadvise fix --write limited.sh");
        ada.run("sbatch --hold limited.sh").ok();
    }

    @Test
    void aLimitOnInteractiveJobsLeavesBatchJobsAlone() {
        limit("shells", "interactive = true; max_time = \"2h\"; action = \"refuse\"");
        submit(ada, "-t 3:00:00").ok();
        assertThat(refusal(ada.run("salloc --no-shell -t 3:00:00"))).contains("\"shells\"");
        assertThat(refusal(ada.run("srun -t 3:00:00 true"))).contains("\"shells\"");
    }

    @Test
    void justifyAsksForItsReasonOnATerminal() {
        limit("why", "interactive = true; max_cpus = 2; action = \"justify\"");
        String salloc = "salloc --no-shell -t 1 -c 3";
        assertThat(refusal(ada.run(salloc))).doesNotContain("type the reason");
        assertThat(refusal(ada.runOnTerminal(salloc, "type the reason", ""))).doesNotContain("Granted");
        assertThat(ada.runOnTerminal(salloc, "type the reason", "a $(crash) \"to\" debug")
                        .ok())
                .contains("your reason is on record", "Granted job allocation");
        assertThat(admin.run("sadvise override").ok()).contains("reason: a $(crash) \"to\" debug");
    }

    @Test
    void theComponentsOfAPipedScriptAddUpToo() {
        limit("sum", "max_cpus = 8; action = \"refuse\"");
        assertThat(refusal(ada.run(
                        "printf '#!/bin/sh\\n#SBATCH -c 6\\n#SBATCH hetjob\\n#SBATCH -c 6\\n' | sbatch --hold")))
                .contains("12 CPUs");
        assertThat(refusal(ada.run("salloc --no-shell -c 6 : -c 6"))).contains("12 CPUs");
    }
}
