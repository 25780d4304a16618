package sadvise.analysis.check;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import sadvise.engine.Decision;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleNames;
import sadvise.rule.Severity;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.submit.SbatchReading;
import sadvise.settings.Setting;

/** Before 23.02, Slurm makes no directory for a job's output, and the job fails with nowhere to say why. */
final class OutputDirectories {
    private static final int MAKES_DIRECTORIES = 23_02_00;

    private OutputDirectories() {}

    static List<Finding> check(SbatchReading.Component options, Decision decision) {
        JobOnCluster job = decision.advice().jobOnCluster();
        int release = job.cluster().scheduling().release();
        if (release == 0
                || release >= MAKES_DIRECTORIES
                || !job.cluster().isSoleTargetOf(job.request())
                // An earlier job may yet make the directory.
                || options.option("dependency").isPresent()
                || decision.preferences().get(Setting.MUTE).contains(RuleNames.OUTPUT_DIRECTORY)) {
            return List.of();
        }
        return Stream.of("output", "error")
                .flatMap(name -> options.option(name).stream())
                .filter(given -> lacksDirectory(job.submission().workDir(), given.value()))
                .map(OutputDirectories::finding)
                .toList();
    }

    /** Only the directories before a pattern such as %j are known. */
    private static boolean lacksDirectory(String jobDir, String pattern) {
        String literal = pattern.replaceFirst("(?s)[%\\\\].*", "");
        try {
            return Files.notExists(Path.of(jobDir).resolve(literal.substring(0, literal.lastIndexOf('/') + 1)));
        } catch (InvalidPathException unknowable) {
            return false;
        }
    }

    private static Finding finding(GivenOption given) {
        Finding finding = Finding.of(
                RuleNames.OUTPUT_DIRECTORY,
                Severity.ERROR,
                FindingTopic.SCRIPT,
                "the directory of --" + given.name()
                        + " does not exist, so the job would fail at once with no output; make it first",
                1);
        return given.origin() instanceof OptionOrigin.Directive at ? finding.withLine(at.line()) : finding;
    }
}
