import { definitionOf, type StoredVersion } from "@/lib/action-types/versions";
import type { Definition } from "@/lib/gate/action-type";
import { offeredScope } from "@/lib/gate/offer";
import type { Proposal } from "@/lib/gate/proposal";
import { withSecretsOf } from "@/lib/gate/secrets";
import { givesAway, sentenceOf } from "@/lib/gate/sentence";
import type { Transaction } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { contentOf } from "./contents";

/** A request can be large. */
const requestsAtOnce = 50;

type Described = Pick<Proposal, "id" | "type" | "typeId">;

/** A version of a type, or the lack of one, whose sentences may quote what has since become secret. */
export interface Outdated {
  version: Pick<Proposal, "type" | "typeId">;
  /** That version, with today's secrets too. */
  keeper: Definition;
}

/** Among the versions of these types, or of every type. */
export async function outdatedVersions(
  types?: string[],
  db: Transaction = runtime().db,
): Promise<Outdated[]> {
  const stored = await db.actionType.findMany({
    where: types && { type: { in: types } },
    orderBy: { version: "asc" },
  });
  const latest = new Map(stored.map((one) => [one.type, one]));
  const undescribed = [...latest.keys()].map((type) => ({ type, id: null }));
  return [...undescribed, ...stored].flatMap((one: StoredVersion | { type: string; id: null }) => {
    const today = latest.get(one.type);
    if (!today || today === one) return [];
    const [then, now] = [
      one.id === null ? { type: one.type } : definitionOf(one),
      definitionOf(today),
    ];
    const version = { type: one.type, typeId: one.id };
    return givesAway(then, now) ? { version, keeper: withSecretsOf(then, [now]) } : [];
  });
}

/** Written anew, for those of these proposals whose stored sentence must no longer be shown. */
export async function maskedSentences(
  proposals: Described[],
  db: Transaction = runtime().db,
): Promise<Map<string, string>> {
  const masked = new Map<string, string>();
  const types = [...new Set(proposals.map(({ type }) => type))];
  for (const { version, keeper } of types.length > 0 ? await outdatedVersions(types, db) : []) {
    const ids = proposals
      .filter(({ type, typeId }) => type === version.type && typeId === version.typeId)
      .map(({ id }) => id);
    for (let start = 0; start < ids.length; start += requestsAtOnce) {
      const some = ids.slice(start, start + requestsAtOnce);
      const offers = await contentOf("offer", some, db);
      for (const [id, request] of await contentOf("request", some, db)) {
        const content = { request, offer: offers.get(id) };
        masked.set(id, sentenceOf(keeper, offeredScope({ content })));
      }
    }
  }
  return masked;
}

/** Each one's sentence, fit to show today. An erased one has none. The caller has checked access. */
export async function sentencesOf(proposals: Described[]): Promise<Map<string, string>> {
  // In this order, an erasure in between cannot leave a stored sentence without its mask.
  const masked = await maskedSentences(proposals);
  const others = proposals.filter(({ id }) => !masked.has(id)).map(({ id }) => id);
  return new Map([...masked, ...(await contentOf("sentence", others))]);
}
