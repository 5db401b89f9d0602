import { z } from "zod";
import { definitionInput, type DefinitionInput } from "@/lib/action-types/definition-input";
import { check } from "@/lib/action-types/mistakes";
import { requireLiveKey } from "@/lib/agents/keys";
import type { JsonObject } from "@/lib/gate/json";
import { keyOf } from "@/lib/gate/key";
import { audited, type AgentActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { ruleInput, type RuleInput } from "@/lib/rules/rule-input";

const mostPresets = 20;

export const presetName = z
  .string()
  .regex(/^[\w.-]{1,60}$/, "Use up to 60 letters, digits, dots, dashes or underscores");

export interface Offer {
  name: string;
  actionTypes: JsonObject[];
  rules: JsonObject[];
}

/** What an agent suggests. Its rules are for that agent alone, and get their term when accepted. */
export interface Preset {
  actionTypes: DefinitionInput[];
  rules: RuleInput[];
}

export const presetStatuses = ["offered", "accepted", "dismissed"] as const;

export interface Offered {
  status: (typeof presetStatuses)[number];
  url: string;
  leftOut: string[];
}

export const presetPath = (agent: string, name: string): string =>
  `/agents/preset?${new URLSearchParams({ agent, name }).toString()}`;

/** Drafts come from other people's tool definitions, so one that cannot be used spoils no other. */
function presetOf(
  { actionTypes, rules }: Offer,
  agent: string,
): { preset: Preset; leftOut: string[] } {
  const leftOut: string[] = [];
  function usable<Value>(
    schema: z.ZodType<Value>,
    place: string,
    input: object,
  ): Value | undefined {
    const checked = check(schema, input);
    if ("value" in checked) return checked.value;
    const [{ path, message } = { path: [], message: "" }] = checked.mistakes;
    leftOut.push(`${[place, ...path].join(".")}: ${message}`.slice(0, 300));
    const { schema: given, ...rest } = input as JsonObject;
    return given && path[0] === "schema" ? usable(schema, place, rest) : undefined;
  }
  const distinct = <Item>(items: (Item | undefined)[], nameOf: (item: Item) => string): Item[] => [
    ...new Map(items.flatMap((item) => (item ? [[nameOf(item), item] as const] : []))).values(),
  ];
  // An audience says that a destination checks tokens, which is not for an agent to claim.
  const types = actionTypes.map(({ owner, audience, ...type }, index) =>
    usable(definitionInput, `actionTypes.${index}`, type),
  );
  const drafts = rules.map(({ owner, enabled, name, ...rule }, index) => {
    // The date stands in for the one that an acceptance gives.
    const own = {
      ...rule,
      name: typeof name === "string" ? `${agent.slice(0, 30)}/${name}` : name,
      agent,
      expires: "2000-01-01",
    };
    const draft = usable(ruleInput, `rules.${index}`, own);
    return draft && { ...draft, expires: undefined };
  });
  return {
    preset: {
      actionTypes: distinct(types, ({ type }) => type),
      rules: distinct(drafts, ({ name }) => name),
    },
    leftOut,
  };
}

/** Keeps an offer for the agent's owner to read. It has no effect until they accept it. */
export async function offerPreset(actor: AgentActor, offer: Offer): Promise<Offered> {
  await requireLiveKey(actor);
  const { db, config } = runtime();
  const id = { agentId: actor.id, name: offer.name };
  const agent = await db.agent.findUniqueOrThrow({
    where: { id: actor.id },
    select: { name: true, presets: { select: { name: true, digest: true, status: true } } },
  });
  const url = config.url + presetPath(agent.name, offer.name);
  const digest = keyOf(offer);
  const known = agent.presets.find(({ name }) => name === offer.name);
  if (known?.digest === digest) return { status: known.status, url, leftOut: [] };
  if (!known && agent.presets.length >= mostPresets) {
    throw new Fault(
      "invalid_input",
      `name: this agent has ${mostPresets} presets. Offer one of those again, or use another agent.`,
    );
  }
  const { preset, leftOut } = presetOf(offer, agent.name);
  const data = { digest, body: JSON.stringify(preset), status: "offered" as const };
  await audited(actor, async (tx, record) => {
    await tx.preset.upsert({
      where: { agentId_name: id },
      create: { ...id, ...data },
      update: data,
    });
    await record("preset.offered", { ...id, digest });
  });
  return { status: data.status, url, leftOut };
}
