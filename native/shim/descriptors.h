/* For the shim's child processes, which must hold nothing of the submitting command's. */
#pragma once

/* Closes a range of descriptors, both ends included, with plain system calls only. */
void descriptors_close(int first, int last);
