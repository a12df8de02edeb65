/** Call `use` with the bytes of a Python object, in place. They are valid only until it returns. */
export function withBytes(object, use) {
  const buffer = object.getBuffer("u8");
  try {
    return use(buffer.data);
  } finally {
    buffer.release();
  }
}
