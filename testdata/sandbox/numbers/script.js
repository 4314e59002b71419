// Results that goja alone leaves to the CPU: powers, long integers and huge indexes.
molen.on('tick', (_, { tick }) => {
  const x = 1.1 + tick * 0.37, tenth = (tick + 1) / (10 * (tick + 1));
  const huge = [1e30, '1e30', '-1e30', 2 ** 32, 2 ** 63, { valueOf: () => '1e19' }][tick % 6];
  let power = x;
  power **= 7.3;
  molen.setState({
    unfused: 1 - 10 * tenth,
    powers: [x ** 2.7, power, 1.1 ** 33.3, Math.pow(x, -41.5), String(7n ** BigInt(40 + tick))],
    hypot: [Math.hypot(x, 0.1), Math.hypot(x, 0.7, 1e-3)],
    parsed: [10, 16, 36].map((radix) => parseInt(`${tick + 1}23456789012345678901234567891`, radix)),
    indexed: ['abc'.slice(huge), 'abc'.charAt(huge), 'abc'.lastIndexOf('c', huge), [1, 2].slice(huge), [1, 2].fill(0, huge)],
    indented: JSON.stringify([tick], null, huge),
  });
});
