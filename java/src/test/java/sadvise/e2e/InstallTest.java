package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** {@code make install} and {@code make tarball}, on the build that is there. scripts/test-install tries the .deb and a fresh clone. */
class InstallTest {
    private static final String MAKE =
            "make -s -C " + Shell.quote(PrivateSlurm.PROJECT) + " -o all -o build/lib/sadvise/sadvise.jar ";

    private static Login admin;
    private static Path prefix;

    @BeforeAll
    static void install() {
        admin = PrivateSlurm.shared().login();
        prefix = admin.home().resolve("opt");
        admin.set("PATH", prefix + "/bin:" + System.getenv("PATH")).set("MANPATH", prefix + "/share/man");
        admin.run("chmod 755 . && umask 077 && " + MAKE + "install PREFIX=" + prefix)
                .ok();
        admin.write("job.sh", "#!/bin/sh\n#SBATCH --mem=128G\ntrue\n");
    }

    @AfterAll
    static void logOut() {
        admin.close();
    }

    private static List<String> commands() {
        return admin.run("sadvise --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z][a-z-]*\\).*/\\1/p'")
                .ok()
                .lines()
                .toList();
    }

    @Test
    void anotherUserIsAdvisedWithTheCheckoutOutOfSight() {
        try (Login user = PrivateSlurm.shared().login()) {
            user.write("plugstack.conf", "include " + user.home() + "/drop-ins/*.conf\n");
            user.write("config/sadvise/config.toml", "output = \"always\"\nrepeat = \"always\"\n");
            user.run("mkdir drop-ins && ln -s " + prefix
                            + "/share/sadvise/plugstack.conf drop-ins/sadvise.conf && chown -R games .")
                    .ok();
            String hidden =
                    "unshare -m sh -c 'mount -t tmpfs none \"$0\" && exec setpriv --reuid=games --regid=games --init-groups \"$@\"' "
                            + Shell.quote(PrivateSlurm.PROJECT) + " ";
            // On a loaded machine the first may go in before the host is up.
            Shell.await("advice is shown", () -> {
                Result submitted =
                        user.run("rm -f run/sadvise/*.slow; " + hidden + "sbatch --hold --mem=128G --wrap true");
                user.run("scancel " + Login.jobId(submitted.ok())).ok();
                return submitted.err().contains("--mem=");
            });
            assertThat(user.run(hidden + prefix + "/bin/sadvise doctor").out())
                    .containsPattern("ok +plugin +" + prefix)
                    .doesNotContain("FAIL", "class-data");
        }
    }

    @Test
    void aStagedTreeNamesItsFinalPlaceAndRemovalLeavesSlurmWorking() {
        try (Login login = PrivateSlurm.shared().login()) {
            login.write("stage here/opt/sadvise/bin/theirs", "kept");
            String where = " DESTDIR=\"$PWD/stage here\" PREFIX=/opt/sadvise";
            login.run(MAKE + "install" + where).ok();
            login.run(
                            "cd 'stage here/opt/sadvise' && touch lib/sadvise/old.jar && echo lib/sadvise/old.jar >>lib/sadvise/installed-files")
                    .ok();
            login.run(MAKE + "install" + where).ok();
            assertThat(login.run(
                                    "cd 'stage here/opt/sadvise' && cat share/sadvise/plugstack.conf lib/systemd/system/sadvise.service; ls lib/sadvise; readlink lib/cli_*")
                            .ok())
                    .contains("optional /opt/sadvise/lib/sadvise.so", "ExecStart=/opt/sadvise/bin/sadvised --service")
                    .endsWith("\nsadvise.so")
                    .doesNotContain("stage here", "old.jar");

            login.write("plugstack.conf", "include " + login.home() + "/drop-ins/*.conf\n");
            login.run(
                            "mkdir drop-ins && ln -s \"$PWD/stage here/opt/sadvise/share/sadvise/plugstack.conf\" drop-ins/sadvise.conf")
                    .ok();
            login.run(MAKE + "uninstall" + where).ok();
            assertThat(login.run("find 'stage here/opt/sadvise' -mindepth 1 -printf '%P\\n'")
                            .ok()
                            .lines())
                    .containsExactly("bin", "bin/theirs");
            Result submitted = login.run("sbatch --hold --wrap true");
            login.run("scancel " + Login.jobId(submitted.ok())).ok();
            assertThat(submitted.err()).isEmpty();
            assertThat(login.run(MAKE + "uninstall" + where).err()).contains("has put nothing in");
        }
    }

    @Test
    void itIsNotRemovedWhileSlurmCannotDoWithoutIt() {
        try (Login login = PrivateSlurm.shared().login()) {
            login.write(
                    "plugstack.conf",
                    "include " + login.write("drop-in.conf", "required " + prefix + "/lib/sadvise.so") + "\n");
            assertThat(login.run(MAKE + "uninstall PREFIX=" + prefix).err())
                    .contains("was not removed", "\"required\" line");
            login.write("plugstack.conf", "");
            login.run("echo CliFilterPlugins=lua,sadvise >>slurm.conf").ok();
            assertThat(login.run(MAKE + "uninstall PREFIX=" + prefix).err())
                    .contains("was not removed", "CliFilterPlugins");
            assertThat(prefix.resolve("lib/sadvise.so")).exists();
        }
    }

    @Test
    void aPrefixThatPlugstackCannotHoldIsRefused() {
        assertThat(admin.run(MAKE + "install PREFIX=\"$PWD/two words\"").err()).contains("PREFIX may hold no space");
        assertThat(admin.home().resolve("two words")).doesNotExist();
    }

    @Test
    void systemdAcceptsTheUnitAndFindsItHardened() {
        String unit = " " + prefix + "/lib/systemd/system/sadvise.service";
        assertThat(admin.run("systemd-analyze verify " + prefix + "/lib/systemd/system/* 2>&1")
                        .ok())
                .isEmpty();
        assertThat(admin.run("systemd-analyze security --offline=true --threshold=20" + unit)
                        .ok())
                .contains("Overall exposure level");
    }

    @Test
    void everyCommandHasAManPageThatGroffAccepts() {
        assertThat(commands())
                .contains("check", "doctor")
                .allSatisfy(name -> assertThat(prefix.resolve("share/man/man1/sadvise-" + name + ".1"))
                        .exists());
        assertThat(admin.run("for page in opt/share/man/*/*; do groff -man -ww -Tutf8 -z $page || exit; done 2>&1")
                        .ok())
                .isEmpty();
        assertThat(admin.run("MANWIDTH=200 man sadvise-check sadvise-policy-preview sadvised")
                        .ok())
                .contains("sadvise-check - ", "--format FORMAT", "EXAMPLES", "--since", "sadvised --service");
    }

    @Test
    void bashCompletesCommandsOptionsValuesAndRules() {
        assertThat(bash("sadvise ''")).containsAll(commands());
        assertThat(bash("sadvise check --fo")).containsExactly("--format");
        assertThat(bash("sadvise check --format j")).containsExactly("json");
        assertThat(bash("sadvise policy pre")).containsExactly("preview");
        assertThat(bash("sadvise explain mem-ti")).containsExactly("mem-tier");
        assertThat(admin.run("sadvise completion bash | cmp - opt/share/bash-completion/completions/sadvise")
                        .ok())
                .isEmpty();
    }

    private static List<String> bash(String words) {
        return admin.run("source opt/share/bash-completion/completions/sadvise; COMP_WORDS=(" + words
                        + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                        + " COMP_LINE=${COMP_WORDS[*]}; _complete_sadvise; printf '%s\\n' \"${COMPREPLY[@]}\"")
                .ok()
                .lines()
                .map(String::strip)
                .toList();
    }

    @Test
    void zshCompletesThemAtARealPrompt() {
        admin.write(
                ".zshrc",
                "PS1='ready> '; fpath=(" + prefix
                        + "/share/zsh/site-functions $fpath); autoload compinit; compinit -u\nsadvise() { echo \"ran: $*\"; }\n");
        assertThat(admin.runOnTerminal(
                                "TERM=xterm zsh -i",
                                "ready> ",
                                "sadvise che\t--form\tj\tjob.\t\nsadvise pol\tpre\t\nsadvise expl\tmem-ti\t\nsadvise submit job.\t\nexit")
                        .out())
                .contains(
                        "ran: check --format=json job.sh",
                        "ran: policy preview",
                        "ran: explain mem-tier",
                        "ran: submit job.sh");
    }

    @Test
    void theTarballNeedsNoCompilerOrRootAndRunsFromAnyFolder() {
        try (Login user = PrivateSlurm.shared().login()) {
            assertThat(user.run("make -n -B -C " + Shell.quote(PrivateSlurm.PROJECT) + " tarball CC=the-compiler")
                            .ok())
                    .contains("make-tarball")
                    .doesNotContain("the-compiler");
            String tarball = user.run(MAKE + "tarball").ok();
            user.run("mkdir 'my tools' bin && tar -C 'my tools' -xf "
                            + Shell.quote(PrivateSlurm.PROJECT.resolve(tarball))
                            + " && ln -s \"$PWD\"/my*/*/bin/sadvise bin/")
                    .ok();
            user.write("job.sh", "#!/bin/sh\n#SBATCH --mem=128G\ntrue\n");
            user.write("config/sadvise/config.toml", "output = \"always\"\n");
            user.set("PATH", user.home() + "/bin:" + System.getenv("PATH")).as("games");

            // With no class-data archive yet, a busy machine can miss the deadline.
            Shell.awaitText("--mem=", () -> {
                Result submitted = user.run("SADVISE_REPEAT=always sadvise submit --hold job.sh");
                user.run("scancel " + Login.jobId(submitted.ok())).ok();
                return submitted.err();
            });
            assertThat(user.run("find 'my tools' -name sadvise.so -o -name sadvised")
                            .ok())
                    .isEmpty();
            user.run("lib=$(echo my*/*/lib/sadvise) && \"$lib/make-archive\" java \"$lib\"")
                    .ok();
            assertThat(user.run("sadvise doctor").ok()).contains("the command line alone", "Nothing needs doing.");
        }
    }
}
