/** Output as JSON. */
@NullMarked
package sadvise.render.json;

import org.jspecify.annotations.NullMarked;
