/** Rules that compare a request with similar runs. */
@NullMarked
package sadvise.rule.history;

import org.jspecify.annotations.NullMarked;
