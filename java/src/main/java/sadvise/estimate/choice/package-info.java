/** Which value to suggest. */
@NullMarked
package sadvise.estimate.choice;

import org.jspecify.annotations.NullMarked;
