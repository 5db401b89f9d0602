import { Countersign } from "../../countersign.js";
import { messageOf } from "../../error.js";
import { messageWithReply } from "../../outcome.js";
import { isGranted } from "../../terms.js";
import { asTyped } from "../shell-words.js";
import { runChild, stopSignals, type Exit } from "./child.js";
import { commandTool } from "./command-tool.js";
import { codeOfExit, codeOfSignal, codesWithoutRunning, errorCode } from "./exit-codes.js";
import { parseOptions, usage, type Options } from "./options.js";
import { createStatusLine, type StatusLine } from "./status-line.js";

export async function main(args: string[]): Promise<number> {
  const status = createStatusLine();
  try {
    const options = parseOptions(args);
    if (options) return await runIfGranted(options, status);
    console.log(usage);
    return 0;
  } catch (error) {
    status.tell(`The command did not run. ${messageOf(error)}`);
    return errorCode;
  }
}

async function runIfGranted(options: Options, status: StatusLine): Promise<number> {
  const countersign = new Countersign();
  const cancel = new AbortController();
  const call: { running?: boolean; exit?: Exit; stoppedBy?: NodeJS.Signals } = {};

  const { params, tool } = await commandTool(options, async (command) => {
    status.tell(`Granted. Running ${asTyped(command)}`);
    call.running = true;
    call.exit = await runChild(command);
    call.running = false;
    return call.exit;
  });

  function stop(signal: NodeJS.Signals): void {
    if (call.running) return;
    if (call.stoppedBy) process.exit(codeOfSignal(signal));
    call.stoppedBy = signal;
    status.tell(
      `${call.exit ? "Reporting the outcome" : "Withdrawing"}. Repeat that to leave now.`,
    );
    cancel.abort();
  }
  for (const signal of stopSignals) process.on(signal, stop);

  const { key, note, waitSeconds } = options;
  const outcome = await countersign.guard(options.type, tool)(params, {
    ...{ key, note, waitSeconds, signal: cancel.signal },
    onProposed({ status: standing, url }) {
      if (standing === "pending") status.wait("Waiting for a decision", url);
      else if (isGranted(standing) || standing === "executing") status.wait("Proposed", url);
    },
  });

  const { exit, stoppedBy } = call;
  if (!exit) {
    status.tell(messageWithReply(outcome));
    if (stoppedBy) return codeOfSignal(stoppedBy);
    // A connector did it for this call, in the command's place.
    const isDone = outcome.status === "succeeded" && !outcome.alreadyDone;
    return isDone ? 0 : codesWithoutRunning[outcome.status];
  }
  // After an exit code, the command's own output has said it all.
  if (!("code" in exit)) status.tell(outcome.message);
  else if ("reportError" in outcome && outcome.reportError) {
    status.tell(`The command ran, but its outcome is not recorded. ${outcome.reportError.message}`);
  }
  return codeOfExit(exit);
}
