/** Which runs are similar to a job. */
@NullMarked
package sadvise.estimate.similar;

import org.jspecify.annotations.NullMarked;
