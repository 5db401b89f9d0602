import { gate, pausable, type Pausable } from "@countersign/sdk/langchain";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { createAgent, tool, type BaseMessage } from "langchain";
import { z } from "zod";

const invite = tool(
  ({ event, guests }) => {
    console.log(`Invited ${guests.join(", ")} to ${event}`);
    return { invited: guests.length };
  },
  {
    name: "invite",
    description: "Invite guests to an event",
    schema: z.object({ event: z.string(), guests: z.array(z.string()) }),
  },
);

const tools = gate(
  { invite },
  {
    tools: { invite: { target: ({ event }) => ({ type: "event", id: event }) } },
    onPending: ({ url }) => console.log(`Decide at ${url}`),
  },
);

/** Waits in place for each decision. */
export async function ask(model: BaseChatModel, prompt: string): Promise<string | undefined> {
  const { messages } = await createAgent({ model, tools }).invoke({ messages: prompt });
  return messages.at(-1)?.text;
}

/** Pauses instead: `start` it in one process, and `resume` it in any other. */
export function assistant(
  model: BaseChatModel,
): Pausable<{ messages: string }, { messages: BaseMessage[] }> {
  return pausable(createAgent({ model, tools }));
}
