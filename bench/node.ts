// The server's process: the real API, and the tasks that the benchmark may ask of it.
import { packageRoot } from "@/cli/package-root";
import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import { saveConnector } from "@/lib/connectors/save";
import { saveChannel } from "@/lib/notifications/channels";
import { addPerson } from "@/lib/people/manage-people";
import { findViewer } from "@/lib/people/standing";
import { audited, operator } from "@/lib/platform/audit";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";

import { reviseRules } from "@/lib/policy/save-rules";
import { decide } from "@/lib/proposals/decide";
import { ruleInput, type RuleInput } from "@/lib/rules/rule-input";
import { listen } from "@/server/http";
import { startJobs } from "@/server/jobs";
import { account } from "./account";
import { addHistory } from "./payout-history";
import { timeBacktest, timeHearing } from "./in-process";
import { payoutType } from "./payouts";

export interface Ready {
  url: string;
  keys: string[];
}

export interface Answer {
  serial: number;
  result: unknown;
}

export type Tasks = typeof tasks;

const [databaseUrl = ""] = process.argv.slice(2);
await openRuntime({
  url: "http://localhost",
  databaseUrl,
  secret: "",
  allowPrivate: ["127.0.0.1"],
  demo: false,
  packageRoot,
});

const { email } = account;
await addPerson(operator, { ...account, roles: ["reviewer", "owner"] });
await saveActionTypes(operator, [
  payoutType,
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

let jobs: Awaited<ReturnType<typeof startJobs>> | undefined;

const tasks = {
  approve: (seen: { id: string; digest: string }) => decide(reviewer, { ...seen, kind: "approve" }),
  async saveRules(rules: RuleInput[]) {
    const parsed = rules.map((rule) => ruleInput.parse(rule));
    const saved = await audited(operator, (tx, record) =>
      reviseRules(tx, record, operator, parsed),
    );
    if ("mistakes" in saved) throw new Error(saved.mistakes[0]?.message);
  },
  async addWebhook(url: string) {
    const channel = { kind: "webhook", url, credential: "", withSentence: false } as const;
    await saveChannel({ ...reviewer, roles: ["admin"] }, channel);
    jobs = await startJobs();
  },
  async addConnector(source: string) {
    const saved = await saveConnector(operator, { source, credential: "a credential" });
    if ("mistakes" in saved) throw new Error(saved.mistakes[0]?.message);
    jobs = await startJobs();
  },
  addHistory: (count: number) => addHistory(reviewer, keys[0] ?? "", count),
  timeBacktest: (draft: RuleInput) => timeBacktest(reviewer, draft),
  timeHearing: () => timeHearing(reviewer),
};

const http = await listen({ host: "127.0.0.1", port: 0 }, (_, response) =>
  response.writeHead(404).end(),
);
process.on("message", (asked: { serial: number; task: keyof Tasks; given: [never] }) => {
  // A task that fails ends this process, and with it the benchmark.
  void tasks[asked.task](...asked.given).then(
    (result) =>
      process.connected && process.send?.({ serial: asked.serial, result } satisfies Answer),
  );
});
process.on("disconnect", () => void Promise.all([http.drain(), jobs?.stop()]).then(closeRuntime));
process.send?.({ url: `http://127.0.0.1:${http.port}`, keys } satisfies Ready);
