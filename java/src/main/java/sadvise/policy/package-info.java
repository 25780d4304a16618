/** A site's soft limits, and what they do to a job. */
@NullMarked
package sadvise.policy;

import org.jspecify.annotations.NullMarked;
