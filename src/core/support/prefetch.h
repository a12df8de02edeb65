/* A portable cache prefetch hint. It never faults, whatever the address. */
#pragma once

#if defined(__GNUC__)
#define prefetch(address) __builtin_prefetch(address)
#else
#define prefetch(address) ((void)(address))
#endif
