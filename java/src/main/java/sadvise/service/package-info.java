/** What the host does with each call: gathers what is known, advises within the deadline, and keeps the records. */
@NullMarked
package sadvise.service;

import org.jspecify.annotations.NullMarked;
