/** Reads what ran under PBS and LSF, as runs that advice can start from. */
@NullMarked
package sadvise.foreign.log;

import org.jspecify.annotations.NullMarked;
