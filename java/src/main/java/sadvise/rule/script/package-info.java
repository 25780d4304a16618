/** Rules that read the script itself, and the repairs for what they find. */
@NullMarked
package sadvise.rule.script;

import org.jspecify.annotations.NullMarked;
