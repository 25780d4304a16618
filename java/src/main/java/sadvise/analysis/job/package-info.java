/** Reviews one job. */
@NullMarked
package sadvise.analysis.job;

import org.jspecify.annotations.NullMarked;
