/** Runs the rules and makes their findings agree. The hook, the command line and replay all come through here. */
@NullMarked
package sadvise.advice;

import org.jspecify.annotations.NullMarked;
