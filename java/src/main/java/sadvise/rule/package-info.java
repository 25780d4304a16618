/** Rules: each looks at one situation and returns findings as data. */
@NullMarked
package sadvise.rule;

import org.jspecify.annotations.NullMarked;
