/* What libffi's ffi.h must be told about the copy of libffi that is inside Pyodide, for building cffi. */
#ifndef LIBFFI_TARGET_H
#define LIBFFI_TARGET_H

typedef unsigned long ffi_arg;
typedef long ffi_sarg;
typedef enum ffi_abi { FFI_FIRST_ABI = 0, FFI_DEFAULT_ABI = 2, FFI_LAST_ABI = 3 } ffi_abi;

#define FFI_CLOSURES 1
#define FFI_TRAMPOLINE_SIZE 4
#define FFI_EXTRA_CIF_FIELDS unsigned int fixed_argument_count

#endif
