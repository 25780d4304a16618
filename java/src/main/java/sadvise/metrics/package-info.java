/** What jobs held and used in the last week, and what became of advice, from the site's store. */
@NullMarked
package sadvise.metrics;

import org.jspecify.annotations.NullMarked;
