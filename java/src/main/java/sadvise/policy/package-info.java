/** A site's soft limits, and the rulings that follow from them. */
@NullMarked
package sadvise.policy;

import org.jspecify.annotations.NullMarked;
