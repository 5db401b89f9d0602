import { z } from "zod";
import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import { liveAt } from "@/lib/agents/keys";
import { listAgents } from "@/lib/agents/manage-agents";
import { undescribed } from "@/lib/gate/action-type";
import { apartFromAuditing } from "@/lib/gate/auditor";
import { isObject } from "@/lib/gate/json";
import { selects } from "@/lib/gate/match";
import { pinKeyOf, pinOf, whyUnpinned } from "@/lib/gate/profile";
import { listOf, type Match, type Pin, type RuleDefinition } from "@/lib/gate/rule";
import type { KeyHints } from "@/lib/gate/rule-words";
import type { Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { contentOf } from "@/lib/proposals/contents";
import { readableBy } from "@/lib/proposals/rows";
import { matchFields, mostPins, pinsInput } from "@/lib/rules/rule-input";

/** How far back each agent's calls are looked through. */
const mostCalls = 2000;

const { when, unless, onBehalfOf, ...reach } = matchFields;
const draftInput = z.object({
  ...reach,
  effect: z.literal("allow"),
  pin: pinsInput.optional().catch(undefined),
});

/** What a draft's agents are like now. */
export interface PinAdvice {
  now: Pin[];
  /** Those of its agents that have made no such call that the viewer may read. */
  unseen: string[];
  /** Whether the draft's own pin would send one of `now` to a person. */
  outdated: boolean;
  hints: KeyHints;
}

/** Of the keys in use that this person may see. */
export async function keyHintsFor(viewer: Viewer): Promise<KeyHints> {
  const keys = (await listAgents(viewer)).flatMap(({ keys }) => keys);
  return Object.fromEntries(keys.map(({ id, hint }) => [id, hint]));
}

function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const met = new Set<string>();
  return items.filter((item) => met.size < met.add(keyOf(item)).size);
}

/** A pin for each type in each environment, since the MCP proxy's profile differs by tool. */
async function latestPins(viewer: Viewer, match: Match, agent: string): Promise<Pin[]> {
  const { db } = runtime();
  const names = listOf(match.type);
  const isExact = names.length > 0 && !names.join().includes("*");
  const [calls, types, keys] = await Promise.all([
    db.proposal.findMany({
      where: {
        AND: [
          readableBy(apartFromAuditing(viewer)),
          { agent: { name: agent }, type: isExact ? { in: names } : {} },
        ],
        contents: { some: { name: "request" } },
      },
      select: { id: true, type: true, environment: true },
      orderBy: { id: "desc" },
      take: mostCalls,
    }),
    latestVersions(),
    db.agentKey.findMany({ where: { agent: { name: agent }, ...liveAt(await databaseTime()) } }),
  ]);
  const ids = firstOfEach(calls, ({ type, environment }) => `${type} ${environment}`)
    .filter(({ type: name, environment }) => {
      const stored = types.get(name);
      const type = stored ? definitionOf(stored) : undescribed(name);
      return selects(match, { agent, type, environment }, false);
    })
    .slice(0, mostPins)
    .map(({ id }) => id);
  const requests = await contentOf("request", ids);
  const pins = ids.flatMap((id) => requests.get(id) ?? []).map(pinOf);
  // No call can come with a key that has ended, so the one that took its place stands for it.
  const isLive = ({ key }: Pin): boolean => keys.some(({ id }) => id === key);
  const [newest] = keys
    .filter(({ scope }) => scope !== "execute")
    .sort((a, b) => b.id.localeCompare(a.id));
  const heir = pins.find(isLive)?.key ?? newest?.id;
  return pins.map((pin) => (isLive(pin) || !heir ? pin : { ...pin, key: heir }));
}

export async function adviseOnPin(viewer: Viewer, draft: unknown): Promise<PinAdvice> {
  const { pin, ...match }: Match & Pick<RuleDefinition, "pin"> =
    draftInput.safeParse(draft).data ?? {};
  const agents = listOf(match.agent);
  const found: Pin[][] = [];
  for (const agent of agents) found.push(await latestPins(viewer, match, agent));
  const now = firstOfEach(found.flat(), pinKeyOf).slice(0, mostPins);
  return {
    now,
    unseen: agents.filter((_, index) => found[index]?.length === 0),
    outdated: now.some((one) => whyUnpinned({ pin }, one)),
    hints: await keyHintsFor(viewer),
  };
}

/** In the editor, an empty list of pins stands for the agents as they are now, if that is known. */
export async function withPins(viewer: Viewer, draft: unknown, known?: Pin[]): Promise<unknown> {
  if (!isObject(draft) || !Array.isArray(draft.pin) || draft.pin.length > 0) return draft;
  const now = known ?? (await adviseOnPin(viewer, draft)).now;
  return { ...draft, pin: now.length > 0 ? now : undefined };
}
