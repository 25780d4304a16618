/* Chooses the Java to run, without regard to the user's JAVA_HOME or PATH. */
#pragma once

/*
 * Loads libjvm from the site's java_home if that is not empty; else from the JDK that built sadvise, or the system's.
 * Gives dlopen's handle, or logs why not and gives null.
 */
void *java_home_load(const char *configured);
