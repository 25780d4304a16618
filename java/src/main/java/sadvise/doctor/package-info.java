/** The checks of {@code sadvise doctor}. Each looks at one part of an install, and gives a cure for what is wrong. */
@NullMarked
package sadvise.doctor;

import org.jspecify.annotations.NullMarked;
