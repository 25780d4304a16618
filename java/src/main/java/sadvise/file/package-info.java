/** Reading and writing users' files, with errors that name the cause. */
@NullMarked
package sadvise.file;

import org.jspecify.annotations.NullMarked;
