package sadvise.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import sadvise.bridge.ResponderProvider;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** A login whose plugin and host are a copy of the build, moved elsewhere, with a {@link ScriptedResponder} inside. */
final class ScriptedSite implements AutoCloseable {
    static final String ADVICE = "sadvise: scripted advice";
    /** A held job that asks for 4G, and whose id alone is printed. */
    static final String SBATCH = "sbatch --parsable --hold --mem=4G job.sh";

    private static final Path BUILD = PrivateSlurm.PROJECT.resolve("build");

    final Login login;
    private final List<Process> started = new ArrayList<>();

    ScriptedSite(PrivateSlurm slurm) {
        login = slurm.login();
        login.run(
                        "mkdir -p install/bin install/lib/sadvise && cd install && b=" + Shell.quote(BUILD)
                                + " && cp \"$b/bin/sadvised\" bin && cp -P \"$b\"/lib/*.so lib && ln -s \"$b/lib/sadvise/native\" lib/sadvise")
                .ok();
        writeJar();
        login.withPluginFile(path("install/lib/sadvise.so"), path("site.toml"));
        login.write("job.sh", "#!/bin/sh\ntrue\n");
        login.set("SADVISE_TRACE", path("trace")).set("SADVISE_TEST_TEXT", ADVICE);
    }

    Path path(String name) {
        return login.home().resolve(name);
    }

    /** Scripts the responder: see {@link ScriptedResponder}. */
    ScriptedSite tell(String what, String value) {
        login.set("SADVISE_TEST_" + what, value);
        return this;
    }

    /** A file in the home, or nothing if it is missing. */
    String read(String name) {
        try {
            return Files.exists(path(name)) ? Files.readString(path(name)) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The lines that the responder has noted with this text in them. */
    List<String> heard(String text) {
        return read("heard").lines().filter(line -> line.contains(text)).toList();
    }

    String hostLog() {
        return login.run("cat state/sadvise/host-*.log").ok();
    }

    void assertAdvised() {
        Result result = login.run(SBATCH);
        assertThat(result.err()).as("trace: %s", read("trace")).isEqualTo(ADVICE + "\n");
        assertThat(result.out()).matches("\\d+\n");
    }

    /** Submits a job that a working host would change, and checks that it goes in as if there were no plugin. */
    void assertUnadvised(String cause) {
        login.write("trace", "");
        Result result = login.run("SADVISE_TEST_SET=mem=1G " + SBATCH);
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).matches("\\d+\n");
        assertThat(login.showJob(result.ok())).containsEntry("MinMemoryNode", "4G");
        assertThat(read("trace")).contains(cause);
    }

    /** Gets a personal host running, however long a busy machine takes, for tests that are not about its start. */
    void startHost() {
        Shell.await("the host advises", () -> login.run(SBATCH).err().contains(ADVICE));
        login.write("heard", "");
        login.write("trace", "");
    }

    /** Names a service's socket in the site config, in a folder that other users can reach. */
    Path configureService(String moreConfig) {
        login.run("chmod 711 . && mkdir -p -m 777 service").ok();
        Path socket = path("service/socket");
        login.write("site.toml", "\uFEFF# A site\r\nservice_socket = '" + socket + "'\r\n" + moreConfig);
        return socket;
    }

    /** Starts the service, and waits until it has given a verdict, after which it has a running host's deadline. */
    Process startService() {
        Process service = start("install/bin/sadvised --service --config site.toml 2>>service.log");
        Shell.await("the service advises", () -> login.run(SBATCH).err().contains(ADVICE));
        return service;
    }

    /** Runs a command in the background until this site closes. */
    Process start(String command) {
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", "exec " + command)
                .directory(login.home().toFile())
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(path("background").toFile()))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(login.environment());
        try {
            Process process = builder.start();
            started.add(process);
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a Perl program in the background, and waits until it prints "ready". */
    Process startPerl(String prefix, String program) {
        login.write("background", "");
        Process perl = start(
                prefix + " perl -MIO::Socket::UNIX -e " + Shell.quote("$| = 1; $SIG{PIPE} = 'IGNORE'; " + program));
        Shell.await("perl is ready", () -> read("background").contains("ready") || !perl.isAlive());
        assertThat(read("background")).isEqualTo("ready");
        return perl;
    }

    /** A prefix that runs a command as another user, which needs root. */
    static String as(int uid) {
        return "setpriv --reuid=" + uid + " --regid=" + uid + " --clear-groups";
    }

    @Override
    public void close() {
        for (Process process : started) {
            process.destroyForcibly().onExit().join();
        }
        login.close();
    }

    /** A main jar that holds only the scripted provider's name, ahead of the real classes. */
    private void writeJar() {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        BUILD.resolve("maven/test-classes").toUri() + " "
                                + BUILD.resolve("lib/sadvise/sadvise.jar").toUri());
        try (JarOutputStream jar =
                new JarOutputStream(Files.newOutputStream(path("install/lib/sadvise/sadvise.jar")), manifest)) {
            jar.putNextEntry(new JarEntry("META-INF/services/" + ResponderProvider.class.getName()));
            jar.write(ScriptedResponder.class.getName().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
