// Uses an MCP server through the TypeScript SDK, and prints what it got.
const [sdk, endpoint] = process.argv.slice(2);
const { Client } = await import(`${sdk}/dist/esm/client/index.js`);
const { StreamableHTTPClientTransport } = await import(`${sdk}/dist/esm/client/streamableHttp.js`);

const client = new Client({ name: "test", version: "1" });
client.onerror = (error) => console.log("error:", error.message);
await client.connect(new StreamableHTTPClientTransport(new URL(endpoint)));

const { tools } = await client.listTools();
for (const { name, inputSchema } of tools) {
  const given = { q: "retries", path: "guide/setup" };
  const args = Object.fromEntries((inputSchema.required ?? []).map((key) => [key, given[key]]));
  const result = await client.callTool({ name, arguments: args }); // the client checks it against the output schema
  console.log(name, result.isError ? "failed" : "ok");
}
const { resources } = await client.listResources();
const { contents } = await client.readResource({ uri: resources.find((r) => r.title === "Setup").uri });
console.log(contents[0].mimeType, contents[0].text.split("\n")[1]);
client.onerror = undefined;
await client.close();
