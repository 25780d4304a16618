/** Output for terminals. */
@NullMarked
package sadvise.render.text;

import org.jspecify.annotations.NullMarked;
