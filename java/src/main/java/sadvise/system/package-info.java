/** Files, accounts, background tasks and deadlines. */
@NullMarked
package sadvise.system;

import org.jspecify.annotations.NullMarked;
