// Calls every tool through the official TypeScript SDK: node client.mjs MAGMUX SOCKET_DIR
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

assert.ok(Number.parseInt(process.versions.node) >= 26, `need Node.js 26 or later, not ${process.version}`);

const [command, dir] = process.argv.slice(2);
const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: { MAGMUX_SOCK_DIR: dir } }));
const uncalled = new Set((await client.listTools()).tools.map((tool) => tool.name));

async function call(name, args = {}) {
  assert.ok(uncalled.delete(name) || name === "open_pane" || name === "wait_for", `${name} is not listed`);
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  return result.structuredContent;
}

const [session] = (await call("list_sessions")).sessions;
assert.equal((await call("attach_session", { pid: session.pid })).sock, session.sock);
assert.match((await call("request_session")).next, /running already/);

await call("open_pane", { cmd: "bash --norc", label: "shell" });
assert.equal((await call("run_command", { pane: "shell", text: "echo $((6*7))" })).output, "42\n");

await call("send_keys", { pane: 0, text: "hello" });
assert.equal((await call("wait_for", { pane: 0, pattern: "^hello$" })).line, "hello");
assert.match((await call("read_pane", { pane: 0 })).screen, /hello/);

// The smallest agent: it reports its turns through magmux's hook.
const hook = (event) => `echo '${JSON.stringify(event)}' | ${command} hook`;
const turn = [hook({ hook_event_name: "UserPromptSubmit", prompt: "ping" }), hook({ hook_event_name: "Stop", last_assistant_message: "pong" })];
await call("open_pane", { cmd: `echo ready; while read -r line; do ${turn.join("; ")}; done`, label: "agent" });
await call("wait_for", { pane: "agent", pattern: "ready" });
assert.equal((await call("send_and_wait", { pane: "agent", text: "ping" })).response, "pong");

assert.equal((await call("set_layout", { name: "monocle", master: "agent" })).slots[0], 3);
await call("close_pane", { pane: "shell" });
assert.deepEqual((await call("list_panes")).panes.map((pane) => pane.label), [undefined, "agent"]);

assert.deepEqual([...uncalled], []);
await client.close();
