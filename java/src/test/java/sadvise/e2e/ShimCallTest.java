package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static sadvise.e2e.ScriptedSite.ADVICE;
import static sadvise.e2e.ScriptedSite.SBATCH;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** What the shim tells the host, and when it tells it nothing. */
@Alone
class ShimCallTest {
    private final ScriptedSite site = new ScriptedSite(PrivateSlurm.shared());
    private final Login login = site.login;

    @BeforeEach
    void startHost() {
        site.startHost();
    }

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void sendsWhatSlurmResolvedWithTheUsersConfigAndNoSecrets() {
        login.write("my job.sh", "#!/bin/sh\n#SBATCH --mem=2G --time=5\ntrue\n");
        login.write("config/sadvise/config.toml", "mode = 'wärn'");
        login.runOnTerminal(
                        "SLURM_JWT_X=hush API_KEY=hush NXF_KEY=hush SBATCH_TIMELIMIT=9 sbatch -H -c2 'my job.sh' '' é")
                .ok();
        assertThat(site.heard("Submit["))
                .singleElement()
                .asString()
                .contains(
                        "program=sbatch, arguments=[sbatch, -H, -c2, my job.sh, , é]",
                        "--cpus-per-task=2",
                        "--mem=2G",
                        "--time=00:09:00",
                        "workDir=" + login.home(),
                        "SBATCH_TIMELIMIT=9",
                        "terminal=true, canAsk=true, columns=200",
                        "text=mode = 'wärn'")
                .doesNotContain("hush");
    }

    @Test
    void readsAndSizesTheFilesThatTheHostNeeds() {
        login.run("truncate -s 5G input && truncate -s 2M large && mkdir d && truncate -s 3 d/a.fq d/b")
                .ok();
        site.tell("READ", "job.sh large none")
                .tell("SIZE", "input absent d d/*.fq")
                .assertAdvised();
        assertThat(site.heard("Submit["))
                .hasSize(2)
                .last()
                .asString()
                .contains(
                        "path=job.sh, text=#!/bin/sh\\ntrue\\n",
                        "path=large, text=null, problem=larger than 1 MiB",
                        "path=none, text=null, problem=]",
                        "path=input, bytes=5368709120",
                        "path=absent, bytes=-1, complete=true",
                        "path=d, bytes=6",
                        "path=d/*.fq, bytes=3");
    }

    @Test
    void theScriptComesWithTheFirstCall() {
        site.assertAdvised();
        site.tell("READ", "job.sh");
        login.run("strace -o calls -e trace=sendto sbatch -H -o out job.sh input")
                .ok();
        assertThat(site.heard("job.sh, input]")).singleElement().asString().contains("path=job.sh, text=#!/bin/sh");
        assertThat(site.read("calls").lines())
                .filteredOn(line -> line.contains("\"SV\\1\\1"))
                .hasSize(1);
    }

    @Test
    void aScriptInAPipeReachesSlurmWhole() {
        site.tell("READ", "/dev/stdin");
        String id = login.run("cat job.sh | sbatch --parsable -H /dev/stdin").ok();
        assertThat(login.run("scontrol write batch_script " + id + " -").ok()).isEqualTo("#!/bin/sh\ntrue");
        assertThat(site.heard("path=/dev/stdin, text=null, problem=not a regular file"))
                .hasSize(1);
    }

    @Test
    void aHostThatNeverHasEnoughIsLeftAfterThreeRounds() {
        site.tell("INSATIABLE", "yes").assertUnadvised("gave no verdict");
        Shell.await(
                "the call has been passed on for the inbox",
                () -> !site.heard("timeout=PT0S").isEmpty());
        assertThat(site.heard("Submit[")).hasSize(5);
    }

    @Test
    void aReadThatNeverReturnsIsAbandoned() {
        login.write("config/sadvise/config.toml", "");
        login.write("stuck", "");
        // To open a file under another process's write lease (fcntl 1024, F_SETLEASE) blocks, as on a hung mount.
        site.startPerl(
                "",
                "$SIG{IO} = 'IGNORE'; for ('stuck', 'config/sadvise/config.toml') { open my $f, '+<', $_ or die; fcntl $f, 1024, 1 or die $!; push @held, $f } print 'ready'; sleep");
        site.tell("READ", "stuck");
        Result result = login.run("echo $(" + SBATCH + " 2>&1)");
        assertThat(result.ok()).matches(ADVICE + " \\d+");
        assertThat(site.heard("Submit["))
                .last()
                .asString()
                .contains(
                        "config.toml, text=null, problem=its file system did not answer in time",
                        "path=stuck, text=null, problem=its file system did not answer in time");
    }

    @Test
    void eachHeterogeneousComponentIsSentInOrder() {
        login.run("sbatch -H -c2 : -c3 job.sh").ok();
        assertThat(site.heard("Submit["))
                .satisfiesExactly(
                        first -> assertThat(first).contains("--cpus-per-task=2", "component=0"),
                        second -> assertThat(second).contains("--cpus-per-task=3", "component=1"));
    }

    @Test
    void theJobDoesNotInheritTheMarkOfHavingBeenAdvised() {
        assertThat(login.run("SADVISE_ADVISED=yes salloc -Q --mem=10M sh -c 'echo ${SADVISE_ADVISED-unset}'")
                        .ok())
                .isEqualTo("unset");
        assertThat(site.heard("SADVISE_ADVISED=yes")).singleElement().asString().contains("program=salloc");
    }

    @Test
    void stepsInsideAJobAreNotSent() {
        login.run(
                        "salloc -Q --mem=10M sh -c 'srun true && id=$SLURM_JOB_ID && env -u SLURM_JOB_ID -u SLURM_JOBID srun --jobid=$id true'")
                .ok();
        assertThat(site.heard("Submit[")).singleElement().asString().contains("program=salloc");
    }

    @Test
    void exportsOnlyWhatSlurmLooksUpAndLoadsOnGlibc228() {
        String library = " install/lib/sadvise.so";
        assertThat(login.run("nm -D --defined-only --format=just-symbols" + library)
                        .ok()
                        .lines())
                .isNotEmpty()
                .allMatch(name -> name.matches("(plugin|slurm_spank|cli_filter_p)_\\w+"));
        assertThat(login.run("nm -D" + library + " | grep -oP 'GLIBC_2\\.\\K\\d+'")
                        .ok()
                        .lines()
                        .map(Integer::valueOf))
                .isNotEmpty()
                .allMatch(minor -> minor <= 28);
    }
}
