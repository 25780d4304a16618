/** The HTML report. */
@NullMarked
package sadvise.render.html;

import org.jspecify.annotations.NullMarked;
