package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.estimate.TestRuns;
import sadvise.history.RunState;
import sadvise.job.CodeDigest;
import sadvise.job.CommandSignature;
import sadvise.rule.Finding;

/** Runs that used 400M of 60G justify a cut only for the same code. */
class UnlikeJobsTest {
    private final SubmittedRuns user = new SubmittedRuns();

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
        perl -e 'sleep 1' ~ python3 -c 'import time'
        python fig1.py ~ python fig2.py
        srun -p gpu python -u a.py ~ srun -p gpu python -u b.py
        perl -e '$x x= 68' ~ perl -e '$x x= 816'
        python hog.py 60 ~ python hog.py 800
        N=10; ./sim $N ~ N=1000; ./sim $N
        python train.py --model resnet18 ~ python train.py --model resnet152
        python train.py --config small.yaml ~ python train.py --config large.yaml
        cd a; ./a.out ~ cd b; ./a.out
        """)
    void otherCommandsAreAnotherJobUnderASimilarNameOrTheSame(String one, String other) {
        user.run(5, one, "fig1.sh");
        assertThat(user.rules(one, "fig1.sh")).containsExactly("mem-over");
        assertThat(user.rules(other, "fig2.sh")).isEmpty();
        assertThat(user.rules(other, "fig1.sh")).isEmpty();
    }

    @Test
    void eachOfTwoScriptsIsJudgedOnItsOwnRunsAndKills() {
        user.run(5, "perl a.pl", "fig1.sh");
        user.runs.memory("60G", "60G").state(RunState.OUT_OF_MEMORY);
        user.run(1, "python b.py", "fig2.sh");
        assertThat(user.rules("perl a.pl", "fig1.sh")).containsExactly("mem-over");
        assertThat(user.rules("python b.py", "fig2.sh")).containsExactly("mem-oom");
        user.runs.memory("400M", "60G").state(RunState.COMPLETED);
        user.run(2, "perl a.pl", "fig1.sh");
        assertThat(user.heading("perl a.pl", "fig1.sh")).contains("your last 7 runs of it");
    }

    @Test
    void whereOnlyNamesAreKnownANumberedSiblingJustifiesARaiseButNoCut() {
        TestRuns runs = new TestRuns()
                .signed(CommandSignature.UNKNOWN)
                .named("fit1")
                .memory("400M", "60G")
                .add(5);
        assertThat(Advised.on(runs.named("fit2"))).isEmpty();
        runs.named("fit1").memory("60G", "60G").state(RunState.OUT_OF_MEMORY).add(1);
        assertThat(Advised.on(runs.named("fit2"))).extracting(Finding::rule).containsExactly("mem-oom");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
        job.sh test ~ job.sh full ~ false
        job.sh --size 30 ~ job.sh --size 640 ~ false
        job.sh conf/small.yaml ~ job.sh conf/large.yaml ~ false
        --export=ALL,M=30 job.sh ~ --export=ALL,M=640 job.sh ~ false
        job.sh ~ --export ALL,M=640 job.sh ~ false
        --wrap=./sim 30 ~ --wrap=./sim 400 ~ false
        job.sh liver.fq --seed 1 ~ job.sh brain.fq --seed 2 ~ true
        job.sh SRR1001 in/liver ~ job.sh SRR1002 in/brain ~ true
        job.sh test ~ job.sh ~ true
        """)
    void newValuesGetNoCutUnlessTheyOnlyNameASample(String ran, String next, boolean cut) {
        SubmittedRuns unseen = new SubmittedRuns();
        unseen.unseen(5, true, ran.split(" ", -1));
        user.run(5, "fit", ran.split(" ", -1));
        for (SubmittedRuns each : List.of(user, unseen)) {
            assertThat(each.rules("fit", ran.split(" ", -1))).containsExactly("mem-over");
            assertThat(each.rules("fit", next.split(" ", -1))).hasSize(cut ? 1 : 0);
        }
    }

    @Test
    void aSweepOverANumberDoesNotCoverANewWordBesideIt() {
        List.of("1", "2", "3", "4", "5").forEach(value -> user.run(1, "fit $1 $2", "job.sh", value, "test"));
        assertThat(user.rules("fit $1 $2", "job.sh", "6", "test")).containsExactly("mem-over");
        assertThat(user.rules("fit $1 $2", "job.sh", "5", "full")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
        fit $SIZE ~ false
        F=${READS:-x.dat}; fit $F ~ false
        SIZE=3; fit $SIZE ~ true
        for SIZE in 1 2; do fit $SIZE; done ~ true
        echo $SIZE; fit $TOOLS/db $SLURM_NTASKS $TMPDIR ~ true
        """)
    void workThatTheSubmittingShellChoosesGetsNoCut(String commands, boolean cut) {
        user.run(5, commands, "job.sh");
        assertThat(user.rules(commands, "job.sh")).hasSize(cut ? 1 : 0);
    }

    @Test
    void aSweepOfFiveValuesJustifiesACutForTheNext() {
        List.of("a", "b", "c", "d").forEach(value -> user.run(2, "fit $1", "job.sh", value));
        assertThat(user.rules("fit $1", "job.sh", "f")).isEmpty();
        user.run(1, "fit $1", "job.sh", "e");
        assertThat(user.rules("fit $1", "job.sh", "f")).containsExactly("mem-over");
    }

    @ParameterizedTest
    @CsvSource({
        "python cnn.py, cnn.py",
        "srun ./solve, solve",
        "./solve, solve",
        "cc solve.c; ./a.out, solve.c",
        "fit $(cat size.txt), size.txt",
        "fit --config run.yaml, run.yaml"
    })
    void anEditedProgramOrFileOfSettingsGetsNoCutUntilItHasRun(String command, String file) {
        user.run(5, command, "job.sh");
        user.modified.put("/work/" + file, user.runs.now().getEpochSecond());
        assertThat(user.rules(command, "job.sh")).isEmpty();
        user.run(1, command, "job.sh");
        assertThat(user.rules(command, "job.sh")).containsExactly("mem-over");
    }

    @Test
    void aKillStillCountsAfterAnEdit() {
        user.runs.memory("60G", "60G").state(RunState.OUT_OF_MEMORY);
        user.run(1, "python a.py --batch 64", "job.sh");
        assertThat(user.rules("python a.py --batch 32", "job.sh")).containsExactly("mem-oom");
        assertThat(user.heading("python a.py --batch 32", "job.sh")).contains("of an earlier version of it");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"echo start; date; fit liver.fq --seed 1", "fit brain.fq --seed 2", "srun fit liver.fq --seed 1"
            })
    void editsThatLeaveTheWorkAloneKeepTheRuns(String edited) {
        user.run(5, "fit liver.fq --seed 1", "job.sh");
        assertThat(user.heading(edited, "job.sh")).contains("5 runs of it");
    }

    @Test
    void scriptsGeneratedForEachSampleShareRunsAndAreNamed() {
        String commands = "SAMPLE=%s; eval \"$(conda shell.bash hook)\"; bwa mem -t 1 ref.fa S%<s.fq > out/S%<s.sam";
        for (int i = 1; i <= 5; i++) {
            user.run(1, commands.formatted(i), "s" + i + ".sh");
        }
        assertThat(user.heading(commands.formatted(6), "s6.sh"))
                .contains("your last 5 runs of s4.sh, s5.sh and 3 more like them");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void runsKnownOnlyFromAccountingCountForTheirOwnScript(boolean withSubmitLine) {
        for (int i = 1; i <= 4; i++) {
            user.unseen(3, withSubmitLine, "fig" + i + ".sh");
        }
        assertThat(user.heading("perl a.pl", "fig1.sh")).contains("3 runs of it");
        assertThat(user.rules("python b.py", "fig5.sh")).isEmpty();
    }

    @Test
    void namesAloneShowGeneratedScriptsByTheirSampleIds() {
        List.of("SRR1001", "SRR1002", "SRR1003").forEach(id -> user.unseen(1, true, id + ".sh"));
        assertThat(user.heading("bwa", "SRR1004.sh")).contains("of SRR1001.sh, SRR1002.sh and SRR1003.sh");
    }

    @Test
    void runsFromBeforeTheInstallStayWithTheFirstVersionSeen() {
        user.unseen(5, true, "job.sh");
        user.run(1, "perl a.pl", "job.sh");
        assertThat(user.heading("perl a.pl", "job.sh")).contains("6 runs of it");
        user.run(2, "python b.py", "job.sh");
        assertThat(user.heading("python b.py", "job.sh")).contains("2 runs of it");
    }

    @Test
    void recordsOfStoreVersionTwoCountForTheSameText() {
        user.asRecorded = record ->
                record.withBodyDigest(CodeDigest.parse(record.bodyDigest()).text());
        user.run(5, "perl a.pl", "fig1.sh");
        assertThat(user.heading("perl a.pl", "fig1.sh")).contains("5 runs of it");
        assertThat(user.rules("python b.py", "fig1.sh")).isEmpty();
        assertThat(user.rules("python b.py", "fig2.sh")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
        python a.py ~ python b.py
        python fig_1.py ~ python fig_2.py
        uv run a.py ~ uv run b.py
        srun -p gpu python a.py ~ srun -p gpu python b.py
        perl -e '$x x= 68' ~ perl -e '$x x= 816'
        """)
    void wrappedProgramsAreToldApartWithOrWithoutRecords(String one, String other) {
        SubmittedRuns unseen = new SubmittedRuns();
        unseen.unseen(5, true, "--wrap", one);
        user.run(5, null, "--wrap", one);
        for (SubmittedRuns each : List.of(user, unseen)) {
            assertThat(each.rules(null, "--wrap", one)).containsExactly("mem-over");
            assertThat(each.rules(null, "--wrap", other)).isEmpty();
        }
    }

    @Test
    void aWrapperScriptIsJudgedByWhatItIsGivenToRun() {
        user.run(5, "srun \"$@\"", "run.sh", "blastn", "a.fa");
        user.run(5, "python $1", "py.sh", "a.py");
        assertThat(user.rules("srun \"$@\"", "run.sh", "blastn", "b.fa")).containsExactly("mem-over");
        assertThat(user.rules("srun \"$@\"", "run.sh", "spades", "b.fa")).isEmpty();
        assertThat(user.rules("python $1", "py.sh", "a.py")).containsExactly("mem-over");
        assertThat(user.rules("python $1", "py.sh", "b.py")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
        logs/.submission_file_0a1b2c3d4e5f.sh ~ srun python -u -m submitit.core._submit logs
        /tmp/tmp1a2b.sh ~ python -m distributed.cli.dask_worker tcp://10.0.0.1:8786
        run.sh ~ eval "$COMMAND"
        run.sh ~ $(sed -n 3p commands.txt)
        """)
    void aWorkerIsNeverCutButIsToldOfAKill(String script, String commands) {
        user.runs.cpus(0.9, 16);
        user.run(5, commands, script);
        assertThat(user.rules(commands, script)).isEmpty();
        user.runs.memory("60G", "60G").state(RunState.OUT_OF_MEMORY);
        user.run(1, commands, script);
        assertThat(user.rules(commands, script)).containsExactly("mem-oom");
    }

    @ParameterizedTest
    @CsvSource({"my data, qc.sh", "my old data, my qc.sh"})
    void aScriptWithASpaceInItsPathHasOneHistory(String directory, String script) {
        user.unseen(2, true, directory + "/" + script);
        user.directory = "/work/" + directory;
        user.unseen(2, true, script);
        user.run(1, "fastqc", script);
        assertThat(user.heading("fastqc", script)).contains("5 runs of it");
        assertThat(user.history.families()).hasSize(1);
    }
}
