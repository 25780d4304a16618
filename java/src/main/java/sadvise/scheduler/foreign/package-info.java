/** What reading PBS and LSF have in common. */
@NullMarked
package sadvise.scheduler.foreign;

import org.jspecify.annotations.NullMarked;
