/** The settings that users and sites choose, and which of them hold for a job. */
@NullMarked
package sadvise.settings;

import org.jspecify.annotations.NullMarked;
