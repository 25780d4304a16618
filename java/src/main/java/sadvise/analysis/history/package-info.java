/** Summarises many runs. */
@NullMarked
package sadvise.analysis.history;

import org.jspecify.annotations.NullMarked;
