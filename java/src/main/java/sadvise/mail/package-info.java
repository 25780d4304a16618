/** Mails users what waits in their inbox. Nothing here is loaded while mail is off. */
@NullMarked
package sadvise.mail;

import org.jspecify.annotations.NullMarked;
