/** Man pages, rule pages and shell completion. */
@NullMarked
package sadvise.render.manual;

import org.jspecify.annotations.NullMarked;
