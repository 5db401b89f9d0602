import type { Pausable } from "@countersign/sdk/ai";

/** Starts a run, or resumes the one that a proposal paused. The process may exit after either. */
export async function proceed<Input>(
  assistant: Pausable<Input, unknown>,
  from: { input: Input; id: string } | { proposalId: string },
): Promise<void> {
  const progress =
    "proposalId" in from
      ? await assistant.resume(from.proposalId)
      : await assistant.start(from.input, { id: from.id });

  if (progress.status === "finished") console.log("Finished");
  else for (const { url } of progress.waiting) console.log(`Decide at ${url}`);
}
