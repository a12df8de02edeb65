/* Ask for memory that a loop is about to read. It never faults. */
#pragma once

#if defined(__GNUC__)
#define prefetch(address) __builtin_prefetch(address)
#else
#define prefetch(address) ((void)(address))
#endif
