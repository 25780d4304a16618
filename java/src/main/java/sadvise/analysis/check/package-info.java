/** Checks scripts without submitting them. */
@NullMarked
package sadvise.analysis.check;

import org.jspecify.annotations.NullMarked;
