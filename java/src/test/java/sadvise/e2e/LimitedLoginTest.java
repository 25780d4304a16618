package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.PublicBuild;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** Login nodes that limit memory and threads, or whose accounting is slow. */
class LimitedLoginTest {
    private final Login login = PrivateSlurm.shared().login();
    private final Path script = login.write("job.sh", "#!/bin/bash\n#SBATCH --hold --time=5 --mem=128G\ntrue\n");

    @AfterEach
    void close() {
        login.close();
    }

    private void assertSubmits(String command) {
        Result result = login.run(command + " job.sh");
        login.run("scancel " + Login.jobId(result.ok())).ok();
        assertThat(result.err()).isEmpty();
    }

    @Test
    void commandsWorkInLittleAddressSpace() {
        for (String limit : new String[] {"ulimit -v 2000000; ", "ulimit -v 819200; "}) {
            assertThat(login.run(limit + "sadvise check job.sh").out()).contains("mem-tier");
            assertThat(login.run(limit + "sadvise inbox").status()).isZero();
        }
        assertSubmits("ulimit -v 2000000; sadvise submit");
    }

    @Test
    void thePersonalHostWorksInLittleAddressSpace() {
        login.withPlugin().submitUntil("bash -c 'ulimit -v 2000000; sbatch --test-only job.sh'", "mem-tier");
        assertThat(login.run("grep 'address space' /proc/"
                                + login.hosts().get(0).pid() + "/limits")
                        .ok())
                .contains("2048000000");
    }

    @Test
    void tooLittleMemoryGetsTheCureAndStillSubmits() {
        Result result = login.run("ulimit -v 400000; sadvise check job.sh");
        assertThat(result).matches(it -> it.status() == 2 && it.out().isEmpty());
        assertThat(result.err()).contains("ulimit -v 819200");
        assertSubmits("ulimit -v 400000; sadvise submit");
    }

    @Test
    void tooFewThreadsGetTheCure() {
        // Root has no such limit, and this uid has no other processes.
        Result result = login.run("setpriv --reuid=54321 --regid=54321 --clear-groups bash -c 'ulimit -u 6; exec "
                + PublicBuild.tree() + "/bin/sadvise explain mem-tier'");
        assertThat(result).matches(it -> it.status() == 2 && it.out().isEmpty());
        assertThat(result.err()).contains("ulimit -u");
    }

    @Test
    void checkSaysThatSacctHangsAndGoesOnWithoutIt() throws Exception {
        login.intercept("sacct", "echo $$ >>" + login.home() + "/pids; exec sleep 600");
        Result result = InProcess.as(login).run("check", script.toString());
        assertThat(result.err()).contains("waiting for sacct", "skipped your history: sacct gave no answer");
        assertThat(result.out()).contains("mem-tier");
        for (String pid : Files.readAllLines(login.home().resolve("pids"))) {
            Shell.await(
                    "sacct has ended",
                    () -> ProcessHandle.of(Long.parseLong(pid)).isEmpty());
        }
    }

    @Test
    void aLongQueryIsWaitedForWhileTheDatabaseAnswersOthers() {
        String sacct = login.run("command -v sacct").ok();
        // The large query starts only once two small ones have been made.
        login.intercept("sacct", """
                cd %s
                case "$*" in
                  *--duplicates*) until [ "$(cat small 2>/dev/null)" = xx ]; do sleep 0.1; done ;;
                  *) printf x >>small ;;
                esac
                exec %s "$@"
                """.formatted(login.home(), sacct));
        assertThat(InProcess.as(login).run("check", script.toString()).err())
                .containsOnlyOnce("waiting for sacct")
                .doesNotContain("skipped");
    }

    @Test
    void aHeterogeneousJobKeepsItsName() {
        String id = Login.jobId(
                login.run("sbatch --hold -J het -t 5 : -J het -t 5 --wrap true").ok());
        Result result = InProcess.as(login).run("job", id, "--format", "json");
        login.run("scancel " + id).ok();
        assertThat(result.ok().lines()).hasSize(2).allMatch(line -> line.contains("\"name\":\"het\""));
    }
}
