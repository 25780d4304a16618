/** Goes through past jobs as they happened, to show what advice would have saved and killed. */
@NullMarked
package sadvise.replay;

import org.jspecify.annotations.NullMarked;
