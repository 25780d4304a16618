package sadvise.doctor;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.doctor.CheckResult.Part;
import sadvise.system.TextFile;

/** The Java that the host is told to use, and whether this one starts from the class-data archive. */
final class JavaCheck {
    private static final int MIN_VERSION = 17;
    private static final Pattern RELEASE = Pattern.compile("(?m)^JAVA_VERSION=\"(?:1\\.)?(\\d{1,4})");

    private JavaCheck() {}

    static List<CheckResult> run(@Nullable Path configured, Path installRoot) {
        String own = System.getProperty("java.home");
        List<CheckResult> found = new ArrayList<>();
        found.add(
                configured != null
                        ? home(configured)
                        : CheckResult.ok(Part.JAVA, "Java " + Runtime.version().feature() + " in " + own));
        if (!System.getProperty("java.vm.info", "").contains("sharing")) {
            Path lib = installRoot.resolve("lib/sadvise");
            Path maker = lib.resolve("make-archive");
            found.add(CheckResult.warning(
                    Part.JAVA,
                    "the class-data archive is missing or out of date, so sadvise starts slowly",
                    Files.exists(maker)
                            ? "As the owner of " + lib + ", run: " + maker + " " + own + "/bin/java " + lib
                            : "Delete " + lib + "/sadvise.jsa, and run make."));
        }
        return found;
    }

    /** The same test as the host's. */
    private static CheckResult home(Path home) {
        Matcher release = RELEASE.matcher(TextFile.orEmpty(home.resolve("release"), TextFile.MAX_CONFIG_BYTES));
        int feature = release.find() && Files.exists(home.resolve("lib/server/libjvm.so"))
                ? Integer.parseInt(release.group(1))
                : 0;
        return feature >= MIN_VERSION
                ? CheckResult.ok(Part.JAVA, "Java " + feature + " in " + home)
                : CheckResult.failure(
                        Part.JAVA,
                        "java_home is " + home + ", which holds " + (feature == 0 ? "no Java" : "Java " + feature),
                        "In the site config, remove java_home or set it to Java " + MIN_VERSION + " or newer, such as "
                                + System.getProperty("java.home"));
    }
}
