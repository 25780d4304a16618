/** Past runs, and sadvise's own records of submissions. */
@NullMarked
package sadvise.history;

import org.jspecify.annotations.NullMarked;
