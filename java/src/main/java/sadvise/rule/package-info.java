/** What every rule sees and returns. */
@NullMarked
package sadvise.rule;

import org.jspecify.annotations.NullMarked;
