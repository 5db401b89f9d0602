import { actionTypes } from "@/examples/action-types";
import { roster } from "@/examples/agents/roster";
import { definitionInput } from "@/lib/action-types/definition-input";
import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import type { Role } from "@/lib/gate/authority";
import { addPerson } from "@/lib/people/manage-people";
import { findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { saveRoute } from "@/lib/policy/save-routes";
import { playHistory, sharedAgent } from "./demo-history/play";

export const owner = "reviewer@example.com";
const colleague = "second@example.com";
const team = "security";
const people: { email: string; name: string; roles: Role[]; teams?: string[] }[] = [
  { email: owner, name: "Demo reviewer", roles: ["reviewer", "owner"], teams: [team] },
  { email: colleague, name: "Second reviewer", roles: ["reviewer"], teams: [team] },
  { email: "auditor@example.com", name: "Demo auditor", roles: ["auditor"] },
  { email: "admin@example.com", name: "Demo admin", roles: ["admin", "owner"] },
];

/** Fills an empty database whose clock is movable. Gives each agent's key, by its name. */
export async function addDemoData(signal?: AbortSignal): Promise<Record<string, string>> {
  for (const person of people) await addPerson(operator, person);
  await saveActionTypes(
    operator,
    actionTypes.map((type) => definitionInput.parse({ ...type, owner })),
  );
  const keys: Record<string, string> = {};
  for (const name of roster.keys())
    keys[name] = (
      await addAgent(operator, { name, owner: name === sharedAgent ? team : owner })
    ).key;

  const [reviewer, second] = [
    await findViewer({ email: owner }),
    await findViewer({ email: colleague }),
  ];
  if (!reviewer || !second) throw new Error("The demo's reviewers were not added.");
  await playHistory({ reviewer, second }, keys, signal);
  // Only now, since one reviewer granted all of that month's access.
  const route = { name: "access-takes-two", type: "access.grant", team, approvals: 2 };
  const saved = await saveRoute(operator, route);
  if ("mistakes" in saved) throw new Error(saved.mistakes.map((one) => one.message).join(" "));
  return keys;
}
