/** Repairs a script. */
@NullMarked
package sadvise.rule.script.fix;

import org.jspecify.annotations.NullMarked;
