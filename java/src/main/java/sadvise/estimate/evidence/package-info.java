/** What similar runs show. */
@NullMarked
package sadvise.estimate.evidence;

import org.jspecify.annotations.NullMarked;
