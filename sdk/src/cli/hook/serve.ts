import { messageOf } from "../../error.js";
import { deny, type Answer } from "./answer.js";
import { startDeadline } from "./deadline.js";
import { decide } from "./decide.js";
import { readEvent, type HookEvent } from "./event.js";
import type { Options } from "./options.js";
import { reportEnding } from "./report.js";
import { showBanner } from "./terminal.js";

/** Answers one event and ends the process, so that nothing still under way can make it late. */
export async function serve(options: Options): Promise<never> {
  const { signal, passed } = startDeadline(options);
  let event: HookEvent | undefined;
  let link: string | undefined;

  function onPending(url: string): void {
    link = url;
    showBanner(options.terminalOf, `Countersign is waiting for a decision: ${url}`);
  }

  async function answer(): Promise<Answer> {
    event = await readEvent(process.stdin);
    if (event.hook_event_name === "PreToolUse") return decide(event, options, signal, onPending);
    await reportEnding(event, options);
    return {};
  }

  function answerFailure(error: unknown): Answer {
    const why = messageOf(error);
    if (event && event.hook_event_name !== "PreToolUse") {
      return { systemMessage: `Countersign has not recorded this call's outcome yet. ${why}` };
    }
    return deny(`Nothing ran. ${why}${link ? ` The proposal is at ${link}.` : ""}`);
  }

  const output = await Promise.race([answer(), passed]).catch(answerFailure);
  if (link) showBanner(options.terminalOf, "");
  const fault = await new Promise((done) => process.stdout.write(JSON.stringify(output), done));
  return process.exit(fault ? 2 : 0);
}
