import { Command } from "commander";
import { actionTypes } from "@/examples/action-types";
import { roster } from "@/examples/agents/roster";
import { definitionInput } from "@/lib/action-types/definition-input";
import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import type { Role } from "@/lib/gate/authority";
import { addPerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { newSecret } from "../data-folder";
import { startThrowawayDatabase } from "../database/throwaway";
import { startAgents, startShop } from "../demo-processes";
import { defer, endWith, untilInterrupted, withCleanup } from "../lifetime";
import { openUntilEnd } from "../open-installation";
import { packageRoot } from "../package-root";
import { print } from "../print";
import { serve } from "../serve";
import { readSettings } from "../settings";

const owner = "reviewer@example.com";
const people: { email: string; name: string; roles: Role[] }[] = [
  { email: owner, name: "Demo reviewer", roles: ["reviewer", "owner"] },
  { email: "auditor@example.com", name: "Demo auditor", roles: ["auditor"] },
  { email: "admin@example.com", name: "Demo admin", roles: ["admin", "owner"] },
];

export const demoCommand = new Command("demo")
  .description("run the service on throwaway data, with a sample shop and live agents")
  .action(() => withCleanup(demo));

async function demo(): Promise<void> {
  // Anyone who reaches the demo can sign in, so no setting may expose it or lend it real data.
  const { host, port, url } = readSettings({ PORT: process.env.PORT });
  const database = await startThrowawayDatabase();
  defer(database.stop);
  void database.lost.then(endWith);

  const secret = newSecret();
  await openUntilEnd({ url, databaseUrl: database.url, secret, demo: true, packageRoot });
  for (const person of people) await addPerson(operator, person);
  await saveActionTypes(
    operator,
    actionTypes.map((type) => definitionInput.parse({ ...type, owner })),
  );
  const keys: Record<string, string> = {};
  for (const name of roster.keys()) keys[name] = (await addAgent(operator, { name, owner })).key;
  await serve({ host, port, dev: false });
  const shopUrl = await startShop();

  print(`
The demo is running. Open this link and choose Demo reviewer:

  ${url}

The shop's ledger is at ${shopUrl}
Ctrl-C stops the demo and removes its data.
`);
  startAgents({ url, shopUrl, keys });
  await untilInterrupted();
}
