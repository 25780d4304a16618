/** What ran before, and what was said when it was submitted. */
@NullMarked
package sadvise.history;

import org.jspecify.annotations.NullMarked;
