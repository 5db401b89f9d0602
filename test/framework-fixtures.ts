import { expect, vi } from "vitest";
import { z } from "zod";
import { describeType, sql } from "./fixtures";
import { eventually, test as base } from "./sdk-fixtures";

export const invitation = z.object({ event: z.string(), guests: z.array(z.string()) });
export const party = { event: "party", guests: ["guest-1", "guest-2", "guest-3"] };
export const dinner = { event: "dinner", guests: ["guest-4"] };
export const keepFirst = { keep: { "params.guests": [0] } };

export const toPicnic = { edits: [{ steps: ["event"], text: "picnic" }] };

export const call = (args: object | string = party, id = "call_0", name = "invite") => ({
  id,
  name,
  args,
});

export const statuses = async () =>
  (await sql("SELECT status FROM proposals ORDER BY id")).map(({ status }) => status);

export const test = base.extend<{
  /** The real tool, which counts its runs. */
  effect: ReturnType<typeof vi.fn>;
  /** Gates `invite` in a kit's framework, with a way to take each proposal that waits in place. */
  setUp: (kit, how?) => { tools: never; proposed: () => Promise<never> };
}>({
  effect: ({ gate: _ }, use) => use(vi.fn(({ guests }) => ({ invited: guests?.length }))),
  setUp: async ({ countersign, effect }, use) => {
    await describeType({ type: "invite", fields: { "params.guests": { narrow: "subset" } } });
    await use((kit, { schema = invitation, fields, options, beside, ...rest } = {}) => {
      const pending = [];
      const invite = kit.tool("invite", schema, (params) => effect(params), fields);
      const ungated = Object.keys(beside ?? {}).map((name) => [name, false]);
      const tools = kit.gate(
        { invite, ...beside },
        {
          countersign,
          tools: { invite: options, ...Object.fromEntries(ungated) },
          onPending: (proposal) => pending.push(proposal),
          ...rest,
        },
      );
      const proposed = async () => {
        await eventually(() => expect(pending).not.toHaveLength(0));
        return pending.shift();
      };
      return { tools, proposed };
    });
  },
});
