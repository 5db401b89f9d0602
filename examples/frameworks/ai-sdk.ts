import { gate, pausable, type Pausable } from "@countersign/sdk/ai";
import { generateText, stepCountIs, tool, type LanguageModel } from "ai";
import { z } from "zod";

const invite = tool({
  description: "Invite guests to an event",
  inputSchema: z.object({ event: z.string(), guests: z.array(z.string()) }),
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
export async function ask(model: LanguageModel, prompt: string): Promise<string> {
  const { text } = await generateText({ model, tools, prompt, stopWhen: stepCountIs(10) });
  return text;
}

/** Pauses instead: `start` it in one process, and `resume` it in any other. */
export function assistant(model: LanguageModel): Pausable<string, { text: string }> {
  return pausable(tools, {
    run: (call) => generateText({ model, tools, stopWhen: stepCountIs(10), ...call }),
  });
}
