package sadvise.rule.script;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import sadvise.cluster.Cluster;
import sadvise.job.Digest;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.rule.Finding;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.submit.SbatchReading;

/**
 * Remembers the findings on recent scripts, so that a loop of submissions reads the body once. It keeps digests and
 * findings, and none of a script's text. Threads may share it.
 */
public final class ScriptMemo {
    private static final int SIZE = 256;
    /** A loop varies these on the command line, and no rule looks at their values there. */
    private static final Set<String> INCIDENTAL =
            Set.of("job-name", "output", "error", "export", "comment", "dependency");

    /** The body's digest is at hand, so a plain hash does for the rest of the text. With the user in it, nobody can forge another's. */
    private record Key(
            String user, String body, int text, String workDir, Request request, int problems, List<String> given) {}

    private record Known(Cluster cluster, ScriptSettings settings, List<Finding> findings) {}

    private final Map<Key, Known> recent = new LinkedHashMap<>(SIZE, 1, true);

    /** What {@code judge} finds, now or when it last saw the same script, options, cluster and settings. */
    public List<Finding> findings(ScriptRuleInputs context, Function<ScriptRuleInputs, List<Finding>> judge) {
        Key key = key(context);
        Cluster cluster = context.jobOnCluster().cluster();
        Known known;
        synchronized (recent) {
            known = recent.get(key);
        }
        if (known == null
                || !known.cluster().equals(cluster)
                || !known.settings().equals(context.settings())) {
            known = new Known(cluster, context.settings(), List.copyOf(judge.apply(context)));
            synchronized (recent) {
                recent.put(key, known);
                if (recent.size() > SIZE) {
                    recent.remove(recent.keySet().iterator().next());
                }
            }
        }
        return known.findings();
    }

    private static Key key(ScriptRuleInputs context) {
        Submission submission = context.jobOnCluster().submission();
        List<String> given = new ArrayList<>();
        for (SbatchReading.Component component : context.reading().components()) {
            for (GivenOption setting : component.options().values()) {
                if (!(setting.origin() instanceof OptionOrigin.Directive)) {
                    given.add(setting.name());
                    given.add(
                            INCIDENTAL.contains(setting.name())
                                    ? ""
                                    : setting.name().equals("wrap") ? Digest.of(setting.value()) : setting.value());
                }
            }
            given.add("");
        }
        return new Key(
                submission.user().name(),
                submission.bodyDigest(),
                context.text().hashCode(),
                submission.workDir(),
                context.request().toBuilder().name("").build(),
                context.problems().size(),
                given);
    }
}
