// Keeps the files that a game writes in IndexedDB, so that they outlast the page.
//
// The game works on files in memory. What it changes is stored as soon as it next waits, in one transaction, so a
// save is stored whole or not at all. Only what it wrote is stored: a new release's own files come through.

import * as panel from "./panel.js";

const STORE = "files"; // by path: a file's bytes and time, or neither for a folder

/** Put back what was stored under this name, and from now on store every change inside these folders. */
export async function persist(FS, name, folders) {
  let database = null;
  let problem = null;
  try {
    database = await open(name);
    restore(FS, await result(database.transaction(STORE).objectStore(STORE).getAll()));
  } catch (error) {
    problem = error; // told only if the game writes something
  }

  const changed = new Set();
  const failed = new Set(); // tried again with the next change

  function flush() {
    const paths = [...new Set([...failed, ...changed])];
    changed.clear();
    failed.clear();
    const fail = (error) => {
      for (const path of paths) failed.add(path);
      panel.warn(`This browser is not keeping the game's saves, so they will be lost with the page (${error}).`);
    };
    if (problem) return fail(problem);
    try {
      const transaction = database.transaction(STORE, "readwrite");
      for (const path of paths) write(FS, transaction.objectStore(STORE), path);
      transaction.oncomplete = () => failed.size || panel.warn("");
      transaction.onabort = () => fail(transaction.error);
      transaction.commit();
    } catch (error) {
      fail(error);
    }
  }

  watch(FS, (path) => {
    if (path.includes("/__pycache__") || !folders.some((folder) => path.startsWith(`${folder}/`))) return;
    if (!changed.size) queueMicrotask(flush);
    changed.add(path);
  });
}

function open(name) {
  const request = indexedDB.open(name, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "path" });
  return result(request);
}

function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function restore(FS, records) {
  for (const { path, bytes, time } of records) {
    try {
      FS.mkdirTree(bytes ? path.slice(0, path.lastIndexOf("/")) : path);
      if (bytes) FS.writeFile(path, bytes);
      if (bytes) FS.utime(path, time, time);
    } catch {
      console.warn(`${path} cannot be put back, since this release of the game has something else there.`);
    }
  }
}

/** Make the store match one path, and all that is under it. */
function write(FS, store, path) {
  store.delete(path);
  const { exists, object: node } = FS.analyzePath(path);
  if (!exists) {
    store.delete(IDBKeyRange.bound(`${path}/`, `${path}0`, false, true)); // "0" comes after "/"
  } else if (FS.isFile(node.mode)) {
    store.put({ path, bytes: FS.readFile(path), time: node.mtime });
  } else if (FS.isDir(node.mode)) {
    store.put({ path });
    for (const name of Object.keys(node.contents)) write(FS, store, `${path}/${name}`);
  }
}

/** Emscripten's file system has no events, so the operations of its nodes in memory are wrapped. */
function watch(FS, note) {
  const { dir, file } = FS.filesystems.MEMFS.ops_table;
  const pathOf = (node, name) => (name === undefined ? FS.getPath(node) : `${FS.getPath(node)}/${name}`);

  function wrap(operations, name, pathsOf) {
    const operation = operations[name];
    operations[name] = (...values) => {
      const paths = pathsOf(...values);
      const answer = operation(...values);
      paths.forEach((path) => note(path));
      return answer;
    };
  }

  for (const name of ["mknod", "unlink", "rmdir"]) wrap(dir.node, name, (folder, entry) => [pathOf(folder, entry)]);
  wrap(dir.node, "rename", (node, folder, entry) => [pathOf(node), pathOf(folder, entry)]);
  wrap(file.node, "setattr", (node, changes) => (changes.size === undefined ? [] : [pathOf(node)]));
  wrap(file.stream, "write", (stream) => [pathOf(stream.node)]);
}
