/** How long a site's jobs have waited, by size, and how often what is said of that has held. */
@NullMarked
package sadvise.estimate.waits;

import org.jspecify.annotations.NullMarked;
