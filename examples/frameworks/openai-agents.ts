import { gate, pausable, type Pausable } from "@countersign/sdk/openai-agents";
import { Agent, run, tool, type Model } from "@openai/agents";
import { z } from "zod";

const invite = tool({
  name: "invite",
  description: "Invite guests to an event",
  parameters: z.object({ event: z.string(), guests: z.array(z.string()) }),
  execute: ({ event, guests }) => {
    console.log(`Invited ${guests.join(", ")} to ${event}`);
    return { invited: guests.length };
  },
});

const tools = gate(
  { invite },
  {
    tools: { invite: { target: ({ event }) => ({ type: "event", id: event }) } },
    onPending: ({ url }) => console.log(`Decide at ${url}`),
  },
);

/** Waits in place for each decision. */
export async function ask(model: Model, prompt: string): Promise<string | undefined> {
  const { finalOutput } = await run(new Agent({ name: "Assistant", model, tools }), prompt);
  return finalOutput;
}

/** Pauses instead: `start` it in one process, and `resume` it in any other. */
export function assistant(model: Model): Pausable<string, { finalOutput?: string }> {
  return pausable(new Agent({ name: "Assistant", model, tools }));
}
