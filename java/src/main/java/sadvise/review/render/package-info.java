/** A job's review as text and as JSON. */
@NullMarked
package sadvise.review.render;

import org.jspecify.annotations.NullMarked;
