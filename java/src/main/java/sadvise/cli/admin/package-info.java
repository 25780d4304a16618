/** The commands for admins. */
@NullMarked
package sadvise.cli.admin;

import org.jspecify.annotations.NullMarked;
