// Stores out of range, and byte order.
const attempt = (f) => { try { return f(); } catch (e) { return e.message; } };

molen.on('tick', (_, { tick }) => {
  const huge = (tick % 2 ? -1 : 1) * (2 ** 63 + 2 ** 11 * (tick + 1));
  const view = new DataView(new ArrayBuffer(8));
  view.setInt16(0, huge);
  view.setUint32(2, 0x01020304 + tick, true);
  molen.setState({
    stored: [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array].map((Type) => {
      const a = new Type([huge, 0, 0, 0]).fill(huge, 3);
      a[1] = 1e19;
      a[2] += huge;
      return [...a];
    }),
    bytes: [...new Uint8Array(view.buffer)],
    shared: [attempt(() => [...new Uint32Array(view.buffer)]), attempt(() => [...new Uint8Array(Uint16Array.of(258).buffer)])],
  });
});
