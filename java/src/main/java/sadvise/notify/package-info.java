/** Tells users of decisions, on a terminal or in their inbox. */
@NullMarked
package sadvise.notify;

import org.jspecify.annotations.NullMarked;
