package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static sadvise.e2e.ScriptedSite.ADVICE;
import static sadvise.e2e.ScriptedSite.SBATCH;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** What the shim does with a verdict, as the real Slurm then reports it. */
@Alone
class ShimVerdictTest {
    private static final String PROMPT = "[a]pply, [k]eep your request, or [c]ancel?";
    private static PrivateSlurm slurm;
    private static ScriptedSite site;
    private static Login login;

    @BeforeAll
    static void start() {
        slurm = PrivateSlurm.start(
                "GresTypes=gpu\nNodeName=g1 NodeAddr=127.0.0.20 CPUs=8 RealMemory=63000 Gres=gpu:2 State=CLOUD Weight=30");
        site = new ScriptedSite(slurm);
        login = site.login;
        site.startHost();
    }

    @AfterAll
    static void stop() {
        site.close();
        slurm.close();
    }

    @BeforeEach
    void forget() {
        login.write("heard", "");
        login.write("trace", "");
        site.tell("ACTION", "PROCEED").tell("SET", "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --mem=4G                    | mem=1G             | MinMemoryNode=1G
        --mem-per-cpu=4G            | mem-per-cpu=500M   | MinMemoryCPU=500M
        --mem=4G                    | mem-per-cpu=500M   | MinMemoryCPU=500M
        --mem-per-cpu=4G            | mem=1G             | MinMemoryNode=1G
        -G1 --mem-per-gpu=4G        | mem-per-gpu=1G     | MemPerTres=gres:gpu:1024
        -G1 --mem=4G                | mem-per-gpu=1G     | MemPerTres=gres:gpu:1024
        -t 1-0                      | time=3:00:00       | TimeLimit=03:00:00
        -t 1-0                      | time-min=90        | TimeMin=01:30:00
        -c8                         | cpus-per-task=2    | MinCPUsNode=2
        -c2 --mincpus=6             | cpus-per-task=1    | MinCPUsNode=6
        --array=1-100               | array=1-100%5      | ArrayTaskThrottle=5
        """)
    void setsAnOption(String asked, String set, String shown) {
        site.tell("SET", set);
        String id = login.run("sbatch --parsable -H " + asked + " job.sh").ok();
        assertThat(login.run("scontrol -o show job " + id)
                        .ok()
                        .replace("gres/", "gres:")
                        .split("\\s+"))
                .contains(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-c8", ""})
    void theJobSeesTheCpusThatItWasGiven(String asked) {
        site.tell("SET", "cpus-per-task=2");
        login.write("cpus", "");
        login.run("sbatch -o cpus --mem=10M " + asked + " --wrap 'echo $SLURM_CPUS_PER_TASK $SLURM_CPUS_ON_NODE'")
                .ok();
        Shell.await("the job has run", () -> !site.read("cpus").isEmpty());
        assertThat(site.read("cpus")).isEqualTo("2 2\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sbatch -o step --mem=10M -c8 step.sh", "salloc -Q --mem=10M -c8 sh step.sh > step 2>&1"})
    void aStepStartsInAJobWhoseCpusWereChanged(String command) {
        site.tell("SET", "cpus-per-task=2");
        login.write("step", "");
        login.write(
                "step.sh",
                "#!/bin/sh\nsrun true\necho \"srun=$? cpus=$SLURM_CPUS_PER_TASK tres=$SLURM_TRES_PER_TASK.\"\n");
        login.run(command).ok();
        assertThat(Shell.awaitText("srun=", () -> site.read("step")))
                .containsPattern("srun=0 cpus=2 tres=(cpu[:=]2)?\\.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"srun", "salloc"})
    void changesAnAllocationToo(String program) {
        site.tell("SET", "cpus-per-task=2 mem=1G time=7");
        Result result = login.run(program
                + " -Q -c8 --mem-per-cpu=50 sh -c 'echo seen=$SLURM_CPUS_PER_TASK; scontrol show job $SLURM_JOB_ID'");
        assertThat(result.ok()).contains("seen=2", "NumCPUs=2 ", "MinMemoryNode=1G", "TimeLimit=00:07:00");
        assertThat(result.err()).isEqualTo(ADVICE + "\n");
    }

    @ParameterizedTest
    @CsvSource({
        "'', output=/dev/null",
        "'', cpus-per-task=many",
        "'', time=0",
        "'', array=1-9",
        "'', mem-per-gpu=1G",
        "--time-min=60, time=30",
        "-t30, time-min=60",
        "-G1 --cpus-per-gpu=2, cpus-per-task=1"
    })
    void oneSettingThatIsForbiddenOrWouldBeRefusedDropsThemAll(String asked, String forbidden) {
        site.tell("SET", "mem=1G " + forbidden);
        Result result = login.run("sbatch --parsable -H --mem=4G " + asked + " job.sh");
        assertThat(login.showJob(result.ok())).containsEntry("MinMemoryNode", "4G");
        assertThat(result.err()).isEmpty();
        assertThat(site.read("trace")).contains("the host may not set --" + forbidden);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sbatch -H -J refused job.sh", "salloc -J refused true", "srun -J refused true"})
    void aRefusalPrintsItsReasonAndSubmitsNothing(String command) {
        site.tell("ACTION", "REFUSE");
        assertThat(login.run(command)).isEqualTo(new Result(1, "", ADVICE + "\n"));
        assertThat(login.run("squeue -h -t all -n refused").ok()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"a, job.sh, 1G, APPLY", "a, < job.sh, 1G, APPLY", "k, job.sh, 4G, KEEP", "'', job.sh, 4G, KEEP"})
    void asksAtATerminal(String typed, String script, String memory, String choice) {
        Result screen = answer(typed, "sbatch --parsable -H --mem=4G " + script + " > id");
        assertThat(screen.ok()).containsSubsequence(ADVICE, PROMPT);
        assertThat(login.showJob(site.read("id").strip())).containsEntry("MinMemoryNode", memory);
        assertThat(site.heard("Outcome[")).singleElement().asString().contains("ticket=ticket-0, choice=" + choice);
    }

    @Test
    void cancellingSubmitsNothing() {
        Result screen = answer("c", "sbatch -H -J cancelled job.sh");
        assertThat(screen.status()).isEqualTo(1);
        assertThat(screen.out()).contains("cancelled; nothing was submitted");
        assertThat(login.run("squeue -h -t all -n cancelled").ok()).isEmpty();
        assertThat(site.heard("choice=CANCEL")).hasSize(1);
    }

    @Test
    void aCommandInTheBackgroundOrWithoutATerminalKeepsItsRequest() {
        site.tell("ACTION", "ASK").tell("SET", "mem=1G");
        assertThat(login.runOnTerminal("set -m; " + SBATCH + " > id & wait").ok())
                .contains(ADVICE)
                .doesNotContain(PROMPT);
        assertThat(login.showJob(site.read("id").strip())).containsEntry("MinMemoryNode", "4G");
        assertThat(login.showJob(login.run(SBATCH).ok())).containsEntry("MinMemoryNode", "4G");
        assertThat(site.heard("canAsk=false")).hasSize(2);
        assertThat(site.heard("choice=KEEP")).hasSize(2);
    }

    /** Types a line once the prompt is on the screen. */
    private static Result answer(String typed, String command) {
        site.tell("ACTION", "ASK").tell("SET", "mem=1G");
        login.write("screen", "");
        return login.run("{ timeout 20 sh -c 'until grep -q ancel screen; do sleep 0.02; done'; echo " + typed
                + "; } | SHELL=/bin/bash script -qfec " + Shell.quote(command)
                + " /dev/null | tee screen; exit ${PIPESTATUS[1]}");
    }
}
