import type { z } from "zod";
import { writer } from "@/examples/agents/support";
import type { Reason } from "@/lib/gate/content";
import type { Report } from "@/lib/gate/execution";
import type { Measures } from "@/lib/gate/measure";
import type { decisionInput } from "@/lib/proposals/decide";
import type { incidentInput, recoveryInput } from "@/lib/proposals/incidents";
import { callsOf, type Call, type Calls } from "./calls";
import { chanceOf, type Chance } from "./chance";

/** What a person fills in, for whichever proposal it is. */
type Form<Input> = Input extends unknown ? Omit<Input, "id" | "digest"> : never;

/** One call and what came of it. Unless it says otherwise, it is granted and succeeds. */
export interface Story {
  call: Call;
  /** The reviewer's, if the rules leave it to them. With `silence`, the proposal expires. */
  answer?: Form<z.output<typeof decisionInput>> | "silence";
  outcome?: Report;
  measures?: Measures;
  /** Of a call that a rule allows. */
  spotCheck?: "queued" | "fine";
  incident?: Form<z.output<typeof incidentInput>>;
  recovery?: Form<z.output<typeof recoveryInput>>;
}

export interface Episode extends Story {
  daysAgo: number;
  secondOfDay: number;
  reviewSeconds: number;
  /** How much of that the packet was on screen. */
  readSeconds: number;
}

const days = 30;
const hour = 3600;

/** How many days ago the replies earned their rule, and their model was changed. */
export const [repliesEarned, modelChanged] = [12, 4];

/** Up to the end of today. Today's and yesterday's are all routine, so they hold nothing back. */
export function sampleMonth(): Episode[] {
  const chance = chanceOf(20_240_611);
  const calls = callsOf(chance);
  const episodes: Episode[] = [];
  for (let daysAgo = days; daysAgo >= 0; daysAgo--) {
    const stories: Story[] = [
      ...routine(daysAgo, calls, chance),
      ...(events[daysAgo]?.(calls, chance) ?? []),
    ];
    for (const story of stories) {
      // The sum of two draws makes the early afternoon the busiest time.
      const secondOfDay = 7 * hour + chance.between(0, 6 * hour) + chance.between(0, 7 * hour);
      const reviewSeconds = story.answer ? chance.skewed(45, 900) : chance.skewed(6, 420);
      const readSeconds = isSkimmed(story, chance)
        ? chance.between(6, 24) / 10
        : chance.skewed(6, 70);
      const call = daysAgo > modelChanged ? byEarlierModel(story.call) : story.call;
      episodes.push({ ...story, call, daysAgo, secondOfDay, reviewSeconds, readSeconds });
    }
  }
  return episodes;
}

/** The demo's reviewer is asked too much, and has all but stopped reading refunds and pages. */
const isSkimmed = ({ call, answer }: Story, { between }: Chance): boolean =>
  !answer && ["billing.refund", "file.write"].includes(call.action.type) && between(1, 10) > 1;

const byEarlierModel = (call: Call): Call =>
  call.profile === writer ? { ...call, profile: { ...writer, model: "sample-writer-1" } } : call;

/** Rounds cents to half a dollar. */
const price = (cents: number): number => Math.round(cents / 50) * 50;

function routine(daysAgo: number, calls: Calls, { between, skewed }: Chance): Story[] {
  const some = (least: number, most: number, make: () => Call): Story[] =>
    Array.from({ length: between(least, most) }, () => ({ call: make() }));
  const every = (period: number, make: () => Call): Story[] =>
    daysAgo % period === 1 ? [{ call: make() }] : [];
  const costed = (story: Story): Story => ({ ...story, measures: { cost: skewed(4, 60) / 100 } });
  const scored = (story: Story, nth: number): Story => ({
    ...story,
    measures: nth === 0 && daysAgo % 2 === 0 ? { score: between(92, 98) / 100 } : undefined,
    answer: nth === 1 && daysAgo % 3 === 0 ? { kind: "approve", needless: true } : undefined,
  });
  const delivery = { note: "The parcel was late. This refunds the delivery charge." };
  // The default thresholds ask for 59 clean runs. The replies and the trials each get a few more.
  const replies = daysAgo > repliesEarned ? 3 + (daysAgo % 2) : 1;
  return [
    // Two days of these leave room in the budget for the live agent's.
    ...some(2, 4, () => calls.refund(price(between(400, 2000)))),
    ...some(0, 2, () => calls.refund(price(skewed(2200, 26_000)))),
    ...every(3, () => calls.refund(450, { ...delivery, paid: price(between(1800, 4900)) })),
    ...some(replies, replies, calls.reply),
    ...some(1, 1, calls.page),
    ...every(4, calls.patch).map(costed),
    ...every(2, calls.deployment),
    ...every(7, calls.campaign),
    ...every(10, () => calls.migration("staging")),
    // No live agent works here, so nothing that a visitor answers takes this rung's evidence away.
    ...some(2, 2, () => calls.migration("test")).map(scored),
  ];
}

const rejection = (reason: Reason, note: string): Story["answer"] => ({
  kind: "reject",
  reasons: [reason],
  note,
  block: "exact",
});

const narrowing = (path: string, to: string, note: string): Story["answer"] => ({
  kind: "narrow",
  lower: { [path]: to },
  note,
});

const failure = (error: string): Report => ({ status: "failed", result: { error } });

/** What stands out from the routine, by how many days ago. */
const events: Partial<Record<number, (calls: Calls, chance: Chance) => Story[]>> = {
  29: ({ access }) => [{ call: access(14) }],
  28: ({ refund }) => [
    {
      call: refund(9600, { note: "One of the four plates arrived chipped." }),
      answer: narrowing("params.amount", "24.00", "Refund the one plate, not the set."),
    },
  ],
  27: ({ reply }) => [{ call: reply(), answer: "silence" }],
  26: ({ refund }) => [
    {
      call: refund(31_500, { to: "card ending 4410", note: "The customer has a new card." }),
      answer: rejection("wrong_target", "Refunds go back to the card that paid."),
    },
  ],
  23: ({ access }) => [
    {
      call: access(60),
      answer: narrowing("params.access.days", "21", "The contract ends in three weeks."),
    },
  ],
  21: ({ page }) => [
    {
      call: page("\nWe will beat any other shop's price.\n"),
      answer: rejection("against_policy", "We make no promises about other shops' prices."),
    },
  ],
  20: ({ refund }) => [{ call: refund(650), spotCheck: "fine" }],
  19: ({ refund }) => [
    { call: refund(5400), outcome: failure("The card that paid has been closed") },
  ],
  17: ({ campaign }) => [
    {
      call: campaign(),
      answer: { kind: "edit", edits: [{ steps: ["subject"], text: "A new coffee from Huila" }] },
    },
  ],
  16: ({ deployment }) => [
    {
      call: deployment(),
      outcome: failure("The release failed its health check, and was rolled back"),
    },
  ],
  15: ({ access }) => [{ call: access(90) }, { call: access(30) }],
  14: ({ refund }) => [{ call: refund(7250), answer: "silence" }],
  // More than the budget of small-refunds allows, so the last few go to a person.
  12: ({ refund }, { between }) =>
    Array.from({ length: 11 }, () => ({
      call: refund(price(between(900, 1500)), { note: "The carrier lost a van load of parcels." }),
    })),
  10: ({ refund }) => [
    {
      call: refund(24_000, { note: "The customer says that the grinder never came." }),
      answer: rejection("missing_evidence", "It was signed for. Ask the carrier for the photo."),
    },
  ],
  9: ({ refund }) => [
    {
      call: refund(6800, { note: "The kettle came back without its lid." }),
      answer: narrowing("params.amount", "56.00", "Keep back the price of the lid."),
    },
  ],
  8: ({ page }) => [
    {
      call: page("\nStaff get half off with the code TEAM50.\n"),
      answer: rejection("wrong_source", "That code is from the staff handbook. It is not public."),
    },
  ],
  7: ({ reply }) => [{ call: reply(), spotCheck: "fine" }],
  6: ({ deployment }) => [
    {
      call: deployment(),
      incident: { severity: "major", note: "One request in five has failed since this release." },
      recovery: { recovery: "recovered", note: "Rolled back. No order was lost." },
    },
  ],
  5: ({ reply, refund }) => [
    { call: reply(), spotCheck: "queued" },
    { call: refund(1250), spotCheck: "queued" },
  ],
  4: ({ patch }) => [{ call: patch(), answer: "silence" }],
  3: ({ access, reply }) => [
    { call: access(45) },
    { call: access(10) },
    {
      call: reply(["Your complaint", "Our terms are clear, and you should have read them."]),
      answer: rejection("tone", "This blames the customer. I will call them."),
    },
  ],
};
