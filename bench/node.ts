// The server's process: the real API, and a reviewer who approves whatever the benchmark names.
import { packageRoot } from "@/cli/package-root";
import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import { addPerson } from "@/lib/people/manage-people";
import { findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import { decide } from "@/lib/proposals/decide";
import { listen } from "@/server/http";
import { account } from "./account";

export interface Ready {
  url: string;
  keys: string[];
}

const [databaseUrl = ""] = process.argv.slice(2);
await openRuntime({ url: "http://localhost", databaseUrl, secret: "", demo: false, packageRoot });

const { email } = account;
await addPerson(operator, { ...account, roles: ["reviewer", "owner"] });
await saveActionTypes(operator, [
  {
    type: "bench.batch",
    fields: {
      "params.rows": { show: "table", total: "amount", currency: "USD", narrow: "subset" },
    },
  },
]);
const reviewer = await findViewer({ email });
if (!reviewer) throw new Error("The reviewer was not added.");
const keys: string[] = [];
for (let n = 0; n < 32; n++)
  keys.push((await addAgent(operator, { name: `agent-${n}`, owner: email })).key);

const http = await listen({ host: "127.0.0.1", port: 0 }, (_, response) =>
  response.writeHead(404).end(),
);
process.on(
  "message",
  (seen: { id: string; digest: string }) => void decide(reviewer, { ...seen, kind: "approve" }),
);
process.on("disconnect", () => void http.drain().then(closeRuntime));
process.send?.({ url: `http://127.0.0.1:${http.port}`, keys } satisfies Ready);
