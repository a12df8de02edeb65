// Runs pytest in Pyodide. node.py gives the order, as JSON.
import { pathToFileURL } from "node:url";

const order = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(`${order.pyodide}/pyodide.mjs`));
const pyodide = await loadPyodide();

for (const [inside, outside] of Object.entries(order.mounts)) {
  pyodide.mountNodeFS(inside, outside);
}
const write = (stream) => ({ write: (bytes) => (stream.write(Buffer.from(bytes)), bytes.length) });
pyodide.setStdout(write(process.stdout));
pyodide.setStderr(write(process.stderr));

pyodide.globals.set("arguments", JSON.stringify(order.arguments));
const status = await pyodide.runPythonAsync(`
import json, os, sys

os.chdir("/checkout")
sys.path[:1] = ["/checkout", "/tests/site-packages"]
sys.dont_write_bytecode, sys.pycache_prefix = False, "/checkout/build/web/bytecode"

import pytest

int(pytest.main(["--capture=sys", *json.loads(arguments)]))
`);
process.exitCode = status;
