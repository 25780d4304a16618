/** Rules that judge a request by the user's own similar runs. */
@NullMarked
package sadvise.rule.history;

import org.jspecify.annotations.NullMarked;
