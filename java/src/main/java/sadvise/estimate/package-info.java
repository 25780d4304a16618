/** The only place that picks a number: one user's history, and what it says of a submission. */
@NullMarked
package sadvise.estimate;

import org.jspecify.annotations.NullMarked;
