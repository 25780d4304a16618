/** Man pages and shell completion, generated from the commands' own descriptions. */
@NullMarked
package sadvise.manual;

import org.jspecify.annotations.NullMarked;
