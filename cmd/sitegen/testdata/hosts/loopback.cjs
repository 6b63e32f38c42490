// Loaded into Node tools that tests run, so that they look up and dial nothing but this machine.
const net = require("node:net");

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [options] = Array.isArray(args[0]) ? args[0] : net._normalizeArgs(args);
  if (options.path || ["127.0.0.1", "::1", "localhost"].includes(options.host ?? "localhost")) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error(`${options.host} is not this machine`)));
  return this;
};

// One scorecard samples pages at random. With a seed, the same site gets the same score.
let seed = 1;
if (process.argv[1]?.endsWith("agent-readability")) Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
