# `exit` and `quit` come from Python's `site` module, which a frozen program does not run.
def _pyi_rthook():
    import builtins

    def leave(code=None):
        raise SystemExit(code)

    builtins.exit = builtins.quit = leave


_pyi_rthook()
del _pyi_rthook
