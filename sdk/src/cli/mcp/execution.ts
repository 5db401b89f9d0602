import { randomUUID } from "node:crypto";
import { messageOf } from "../../error.js";
import type { Json, JsonObject } from "../../json.js";
import { failed, type ToolReport } from "../../tool-report.js";
import { textOf } from "./answers.js";
import { withDigits } from "./numbers.js";
import { followTask, taskIn } from "./tasks.js";
import { Undelivered, type Upstream } from "./upstream.js";
import type { Answer, Message } from "./wire.js";

/** A client's request, while it awaits its one answer. */
export interface Caller {
  request: Message;
  signal: AbortSignal;
  answer: (answer: Answer) => void;
  /** Shows a line while it waits, if the client asked for progress. */
  tell: (text: string) => void;
}

/** Executions that await the client's input, by the `requestState` that resumes each. */
export type Paused = Map<unknown, (caller: Caller) => void>;

interface Setting {
  upstream: Upstream;
  paused: Paused;
  onTask: (id: string) => void;
}

const longestPause = 10 * 60_000;

/** One run of a tool, to its real end: through any rounds of input, and through its task. */
export class Execution {
  /** Whoever is owed the next answer. */
  caller: Caller;
  /** The server's last word. */
  ending?: Answer;
  readonly #setting: Setting;

  constructor(caller: Caller, setting: Setting) {
    this.caller = caller;
    this.#setting = setting;
  }

  /** Says how it ended, as a guarded tool does: only what may have had an effect is thrown. */
  async run(granted: JsonObject, schema: Json | undefined): Promise<Json | ToolReport> {
    const { upstream, onTask } = this.#setting;
    const send = (round?: JsonObject): Promise<Answer> => {
      const { request, signal } = this.caller;
      const params = { ...granted, ...round, ...pick(request.params, "_meta", "task") };
      return upstream.request("tools/call", params, { signal, schema });
    };

    let answer: Answer;
    try {
      answer = await send();
    } catch (error) {
      if (error instanceof Undelivered) return failed(messageOf(error));
      throw error;
    }
    while (answer.result?.resultType === "input_required") {
      const state = pick(answer.result, "requestState");
      this.caller = await this.#pause(answer.result);
      // The continuation's own name and arguments are not what was granted, and are not used.
      answer = await send({ ...state, ...pick(this.caller.request.params, "inputResponses") });
    }
    const task = taskIn(answer);
    if (task) {
      onTask(task.taskId);
      this.caller.answer(answer);
      answer = await followTask(upstream, task);
    }

    this.ending = answer;
    if (answer.result && !answer.result.isError) return withDigits(answer.result);
    return failed(textOf(answer).slice(0, 500));
  }

  /** Hands the server's question to the client, under a state of the proxy's that works once. */
  #pause(question: JsonObject): Promise<Caller> {
    const { upstream, paused } = this.#setting;
    const requestState = randomUUID();
    upstream.closing.throwIfAborted();
    return new Promise((resolve, reject) => {
      const end = (caller?: Caller): void => {
        paused.delete(requestState);
        clearTimeout(timer);
        upstream.closing.removeEventListener("abort", giveUp);
        if (caller) resolve(caller);
        else reject(new Error("The tool asked for input, and got none"));
      };
      const giveUp = (): void => end();
      const timer = setTimeout(giveUp, longestPause);
      upstream.closing.addEventListener("abort", giveUp);
      paused.set(requestState, end);
      this.caller.answer({ result: { ...question, requestState } });
    });
  }
}

function pick(from: JsonObject | undefined, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(from ?? {}).filter(([key]) => keys.includes(key)));
}
