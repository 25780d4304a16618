/** Rules that read the script. */
@NullMarked
package sadvise.rule.script;

import org.jspecify.annotations.NullMarked;
