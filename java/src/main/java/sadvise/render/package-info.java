/** Advice as text for a terminal, and as JSON. */
@NullMarked
package sadvise.render;

import org.jspecify.annotations.NullMarked;
