"""The compiler's process: it reads requests from its standard input, and answers each on its standard output.

The first request is the core's layout, and each later one a routine or a block program. An answer is the
machine code, or else a string that says why there is none. The process ends when the game closes the pipe.
"""

import os
import sys
from contextlib import suppress
from typing import Any

from pyengine.compiler.llvm.assembly import Unsupported
from pyengine.compiler.llvm.kernels import translate_program
from pyengine.compiler.llvm.linker import link
from pyengine.compiler.llvm.routines import translate_routine
from pyengine.compiler.pipes import receive, send

_NICENESS = 10  # so that on a busy processor the game comes first
# These take half of the time for a large routine, and only move its many 64-bit constants about.
_SKIPPED_PASSES = "machine-cse", "constant-hoisting", "branch-fold", "post-ra"


def main() -> None:
    with suppress(EOFError, BrokenPipeError):
        _serve()


def _serve() -> None:
    answers = os.dup(1)
    os.dup2(2, 1)  # nothing that is printed may get among the answers
    if sys.platform != "win32":
        os.nice(_NICENESS)
    layout = receive(0)
    try:
        target = Target()
    except Exception as error:
        send(answers, str(error) if isinstance(error, Unsupported) else f"llvmlite did not load: {error}")
        return
    send(answers, None)
    layout["has_fma"] = target.has_fma
    while True:
        kind, source = receive(0)
        try:
            translate = translate_routine if kind == "routine" else translate_program
            send(answers, target.compile(translate(source, layout)))
        except Unsupported as error:
            send(answers, str(error))
        except Exception as error:
            send(answers, f"of a fault in the compiler: {error!r}")


class Target:
    """LLVM's code generator for a processor: by default, this one."""

    def __init__(self, triple: str | None = None, cpu: str = "generic") -> None:
        from llvmlite import binding

        self._llvm: Any = binding
        binding.initialize_all_targets()
        binding.initialize_all_asmprinters()
        for name in _SKIPPED_PASSES:
            binding.set_option("pyengine", f"-disable-{name}")
        features = ""
        if triple is None:
            cpu, features = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
            triple = binding.get_process_triple()
        processor = triple.partition("-")[0].replace("arm64", "aarch64")
        if processor not in ("x86_64", "aarch64"):
            raise Unsupported(f"there is no machine code for {processor} processors")
        self.has_fma = processor == "aarch64" or "+fma" in features.split(",")
        if processor == "aarch64":  # macOS and Windows keep this register for themselves
            features = ",".join(filter(None, [features, "+reserve-x18"]))
        # Always ELF, so that one linker serves. Only Windows on x86-64 passes these arguments differently.
        system = (
            "pc-windows-msvc-elf" if processor == "x86_64" and "windows" in triple else "unknown-linux-gnu"
        )
        self._machine = binding.Target.from_triple(f"{processor}-{system}").create_target_machine(
            cpu, features, opt=2, reloc="pic", codemodel="small"
        )

    def compile(self, assembly: str) -> bytes:
        # A context keeps every constant that it has seen, so each function gets its own.
        with self._llvm.create_context() as context, self._llvm.parse_assembly(assembly, context) as module:
            module.verify()
            data = self._machine.emit_object(module)
        with self._llvm.ObjectFileRef.from_data(data) as file:
            return link([(section.name() or b"", section.data()) for section in file.sections()])
