/** The directive lines of a script. */
@NullMarked
package sadvise.script.directive;

import org.jspecify.annotations.NullMarked;
