/** Positions, words and edits in a script's text. */
@NullMarked
package sadvise.script.text;

import org.jspecify.annotations.NullMarked;
