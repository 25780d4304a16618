/** Checks an installation. */
@NullMarked
package sadvise.doctor;

import org.jspecify.annotations.NullMarked;
