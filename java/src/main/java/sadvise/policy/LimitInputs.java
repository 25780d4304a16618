package sadvise.policy;

import java.util.List;
import sadvise.history.JobSize;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;

/**
 * What a limit is evaluated on. None of it depends on the user's own settings.
 *
 * @param findings of every rule, under the site's settings
 * @param measured what several similar runs needed, certain enough to apply a ratio to
 * @param floor what any similar run needed, below which nothing is capped
 */
public record LimitInputs(JobOnCluster job, List<Finding> findings, JobSize measured, JobSize floor) {}
