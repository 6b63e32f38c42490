// Serves each transport of the TypeScript SDK on a loopback port, and prints the origin.
import { createServer } from "node:http";
import { randomUUID } from "node:crypto";

const sdk = (name) => import(`${process.argv[2]}/dist/esm/server/${name}.js`);
const { McpServer } = await sdk("mcp");
const { StreamableHTTPServerTransport } = await sdk("streamableHttp");
const { SSEServerTransport } = await sdk("sse");

const sessions = new Map();

async function connect(transport) {
  const server = new McpServer({ name: "peer", version: "1" });
  server.registerTool("never", {}, () => process.exit(1));
  await server.connect(transport);
  return transport;
}

const server = createServer(async (req, res) => {
  const url = new URL(req.url, "http://127.0.0.1");
  if (url.pathname === "/stateless") {
    (await connect(new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }))).handleRequest(req, res);
  } else if (url.pathname === "/sessions") {
    const transport = sessions.get(req.headers["mcp-session-id"]) ?? await connect(new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
    }));
    transport.handleRequest(req, res);
  } else if (url.pathname === "/messages") {
    sessions.get(url.searchParams.get("sessionId")).handlePostMessage(req, res);
  } else if (req.method === "GET" || url.pathname === "/any-method") {
    const transport = new SSEServerTransport("/messages", res);
    sessions.set(transport.sessionId, transport);
    await connect(transport);
  } else {
    res.writeHead(404).end();
  }
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
