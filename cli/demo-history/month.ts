import type { z } from "zod";
import type { Reason } from "@/lib/gate/content";
import type { Report } from "@/lib/gate/execution";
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
  incident?: Form<z.output<typeof incidentInput>>;
  recovery?: Form<z.output<typeof recoveryInput>>;
}

export interface Episode extends Story {
  daysAgo: number;
  secondOfDay: number;
  reviewSeconds: number;
}

const days = 30;
const hour = 3600;

/** Up to the end of today. Today's and yesterday's are all routine, so they hold nothing back. */
export function sampleMonth(): Episode[] {
  const chance = chanceOf(20_240_611);
  const calls = callsOf(chance);
  const episodes: Episode[] = [];
  for (let daysAgo = days; daysAgo >= 0; daysAgo--) {
    const stories: Story[] = [
      ...routine(daysAgo, calls, chance).map((call) => ({ call })),
      ...(events[daysAgo]?.(calls, chance) ?? []),
    ];
    for (const story of stories) {
      // The sum of two draws makes the early afternoon the busiest time.
      const secondOfDay = 7 * hour + chance.between(0, 6 * hour) + chance.between(0, 7 * hour);
      const reviewSeconds = story.answer ? chance.skewed(45, 900) : chance.skewed(6, 420);
      episodes.push({ ...story, daysAgo, secondOfDay, reviewSeconds });
    }
  }
  return episodes;
}

/** Rounds cents to half a dollar. */
const price = (cents: number): number => Math.round(cents / 50) * 50;

function routine(daysAgo: number, calls: Calls, { between, skewed }: Chance): Call[] {
  const some = (least: number, most: number, make: () => Call): Call[] =>
    Array.from({ length: between(least, most) }, make);
  const every = (period: number, make: () => Call): Call[] =>
    daysAgo % period === 1 ? [make()] : [];
  const delivery = { note: "The parcel was late. This refunds the delivery charge." };
  return [
    // Two days of these leave room in the budget for the live agent's.
    ...some(2, 4, () => calls.refund(price(between(400, 2000)))),
    ...some(0, 2, () => calls.refund(price(skewed(2200, 26_000)))),
    ...every(3, () => calls.refund(450, { ...delivery, paid: price(between(1800, 4900)) })),
    ...some(1, 2, calls.reply),
    ...some(1, 1, calls.page),
    ...every(4, calls.patch),
    ...every(2, calls.deployment),
    ...every(7, calls.campaign),
    ...every(5, calls.migration),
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
  19: ({ refund }) => [
    { call: refund(5400), outcome: failure("The card that paid has been closed") },
  ],
  17: ({ reply }) => [
    {
      call: reply(["Your complaint", "Our terms are clear, and you should have read them."]),
      answer: rejection("tone", "This blames the customer. I will call them."),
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
  6: ({ deployment }) => [
    {
      call: deployment(),
      incident: { severity: "major", note: "One request in five has failed since this release." },
      recovery: { recovery: "recovered", note: "Rolled back. No order was lost." },
    },
  ],
  4: ({ patch }) => [{ call: patch(), answer: "silence" }],
  3: ({ access }) => [{ call: access(45) }, { call: access(10) }],
};
