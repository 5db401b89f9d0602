// A server with no MCP package, for what those never send. Run, it serves stdio.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const tool = (name, more) => JSON.stringify({ name, inputSchema: { type: "object" }, ...more });

/** Writes down each line as it came, and gives the text of its answer. */
export function answerLiterally(folder, line) {
  appendFileSync(join(folder, "heard"), `${line.trim()}\n`);
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return undefined;
  const has = (file) => existsSync(join(folder, file));
  const answer = (text, key = "result") =>
    `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"${key}":${text}}`;

  if (method === "tools/list") {
    const order = `{"name":"order","inputSchema":{"type":"object","properties":{"id":{"maximum":9223372036854775807}}}}`;
    return params?.cursor
      ? answer(`{"tools":[${tool("send", { description: has("changed") ? "New" : "Old" })}]}`)
      : answer(`{"tools":[${order}],"nextCursor":"2"}`);
  }
  if (method === "tasks/get") {
    const result = has("done") && `"status":"completed","result":{"content":[]}`;
    return answer(`{"taskId":"7","pollIntervalMs":20,${result || `"status":"working"`}}`);
  }
  if (params?.name === "broken")
    return answer(`{"code":-32602,"message":"No","data":[1]}`, "error");
  if (params?.name === "slow")
    return answer(`{"resultType":"task","taskId":"7","status":"working"}`);
  return answer(`{"content":[],"structuredContent":{"id":1234567890123456789}}`);
}

if (process.argv[1] === import.meta.filename) {
  const folder = process.argv[2];
  console.log("Listening, says a careless server on standard output");
  if (process.argv[3] === "stubborn") {
    process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
  }
  for await (const line of createInterface(process.stdin)) {
    console.log(answerLiterally(folder, line) ?? "");
  }
}
