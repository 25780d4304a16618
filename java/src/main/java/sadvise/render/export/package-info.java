/** History as CSV, and advice as settings for other tools. */
@NullMarked
package sadvise.render.export;

import org.jspecify.annotations.NullMarked;
