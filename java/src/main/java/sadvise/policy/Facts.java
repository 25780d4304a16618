package sadvise.policy;

import java.util.List;
import sadvise.history.Sizing;
import sadvise.rule.Finding;
import sadvise.rule.Situation;

/**
 * What a limit judges. None of it depends on the user's own settings.
 *
 * @param findings of every rule, under the site's settings
 * @param measured what several similar runs needed, firm enough to hold a ratio against
 * @param floor what any similar run needed, below which nothing is capped
 */
public record Facts(Situation job, List<Finding> findings, Sizing measured, Sizing floor) {}
