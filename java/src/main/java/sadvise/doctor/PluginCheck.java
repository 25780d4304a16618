package sadvise.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.config.Plugstack;
import sadvise.doctor.CheckResult.Part;
import sadvise.job.InputException;

/** Whether Slurm is told to load the plugin, and can. */
record PluginCheck(@Nullable Plugstack line, @Nullable Plugstack dropIn, SlurmInstallation slurm, Path installRoot) {
    private static final String FILTER = "cli_filter_sadvise.so";

    boolean isOn() {
        return line != null || isFilter();
    }

    List<CheckResult> run() {
        List<CheckResult> found = new ArrayList<>(List.of(plugstack()));
        if (line != null && !line.hasValidExtraWait()) {
            found.add(CheckResult.warning(
                    Part.PLUGSTACK,
                    line.file() + " has extra_wait_ms=" + line.extraWait() + ", which is ignored",
                    "Give a whole number of milliseconds, from 0 to " + Plugstack.MOST_EXTRA_WAIT_MS + "."));
        }
        if (line != null && !line.unknown().isEmpty()) {
            found.add(CheckResult.warning(
                    Part.PLUGSTACK,
                    line.file() + " has \"" + String.join(" ", line.unknown()) + "\", which is ignored",
                    "The arguments are config=FILE and extra_wait_ms=N, with no spaces in them."));
        }
        Path library = line == null ? null : locate(line.library());
        if (library != null) {
            found.add(library(library, "Correct the path in the plugstack line, or install sadvise again."));
        }
        if (isFilter()) {
            Path filter = locate(FILTER);
            String link = "ln -sf " + Objects.requireNonNullElse(library, installRoot.resolve("lib/sadvise.so")) + " "
                    + filter;
            CheckResult own = library(
                    filter, "No job can be submitted until you take sadvise out of CliFilterPlugins, or run: " + link);
            found.add(
                    !own.needsAction() && library != null && isAnotherFile(library, filter)
                            ? CheckResult.warning(
                                    Part.PLUGIN,
                                    filter + " is not a link to " + library + ", so jobs are advised twice",
                                    "Run: " + link)
                            : own);
        }
        return found;
    }

    private CheckResult plugstack() {
        if (line != null) {
            return line.required()
                    ? CheckResult.warning(
                            Part.PLUGSTACK,
                            line.file() + " makes sadvise required, so a plugin that fails to load stops every job",
                            "Change \"required\" to \"optional\". Limits hold either way.")
                    : CheckResult.ok(
                            Part.PLUGSTACK,
                            line.file() + " loads sadvise"
                                    + (line.hasValidExtraWait()
                                                    && !line.extraWait().equals("0")
                                            ? ", with " + line.extraWait() + " ms of extra wait"
                                            : ""));
        }
        if (isFilter()) {
            return CheckResult.ok(Part.PLUGSTACK, "no line, but CliFilterPlugins loads sadvise");
        }
        Path library = installRoot.resolve("lib/sadvise.so");
        if (!Files.exists(library)) {
            return CheckResult.note(
                    Part.PLUGSTACK, "this is the command line alone; \"sadvise submit\" advises in the plugin's place");
        }
        String file = slurm.setting("PlugStackConfig");
        return CheckResult.failure(
                Part.PLUGSTACK,
                "no plugstack line loads sadvise, so sbatch gives no advice",
                "Add this line to " + (file.startsWith("/") ? file : "plugstack.conf, beside slurm.conf")
                        + (dropIn == null
                                ? ": optional " + library
                                : ": include " + dropIn.file().resolveSibling("*.conf")));
    }

    private CheckResult library(Path library, String remedyIfUnreadable) {
        try {
            String built = PluginVersionReader.seriesOf(library);
            if (!slurm.series().isEmpty() && !built.equals(slurm.series())) {
                return CheckResult.failure(
                        Part.PLUGIN,
                        library + " was built for Slurm " + built + ", and this is Slurm " + slurm.series(),
                        "Build it against this Slurm's headers (make clean, then make install or make deb), and install it again.");
            }
            return CheckResult.ok(Part.PLUGIN, library + " was built for Slurm " + built);
        } catch (InputException e) {
            return CheckResult.failure(Part.PLUGIN, e, remedyIfUnreadable);
        }
    }

    private boolean isFilter() {
        return Stream.of(slurm.setting("CliFilterPlugins").split(",", -1))
                .anyMatch(name -> name.matches("(cli_filter/)?sadvise"));
    }

    /** Slurm looks for a bare name in each directory of PluginDir. */
    private Path locate(String name) {
        List<Path> places = Stream.of(slurm.setting("PluginDir").split(":", -1))
                .map(directory -> Path.of(directory).resolve(name))
                .toList();
        return places.stream().filter(Files::exists).findFirst().orElse(places.get(0));
    }

    private static boolean isAnotherFile(Path one, Path other) {
        try {
            return !Files.isSameFile(one, other);
        } catch (IOException reportedAsUnreadable) {
            return false;
        }
    }
}
