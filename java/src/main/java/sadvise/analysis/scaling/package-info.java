/** Runs and reports on scaling tests. */
@NullMarked
package sadvise.analysis.scaling;

import org.jspecify.annotations.NullMarked;
