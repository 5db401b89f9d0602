import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../../json.js";
import type { Outcome } from "../../outcome.js";
import { withNotice } from "./answers.js";
import type { Upstream } from "./upstream.js";
import { fieldsOf, type Answer } from "./wire.js";

// The 2025 revision nests a new task under `task`, and gives its result by `tasks/result`.
// The 2026 one marks it with a `resultType`, and puts the result in the task.

type Task = JsonObject & { taskId: string };

/** The task that a server began in place of answering, if it did. */
export function taskIn({ result }: Answer): Task | undefined {
  const task = result?.resultType === "task" ? result : fieldsOf(result?.task);
  return typeof task.taskId === "string" ? { ...task, taskId: task.taskId } : undefined;
}

/** The tool's answer. The client polls for itself but may stop, and the outcome is still owed. */
export async function followTask(upstream: Upstream, created: Task): Promise<Answer> {
  const signal = upstream.closing;
  async function ask(method: string): Promise<JsonObject> {
    const { result, error } = await upstream.request(
      method,
      { taskId: created.taskId },
      { signal },
    );
    if (!result) throw new Error(`The tool's task was lost: ${String(error?.message)}`);
    return result;
  }

  let task = await ask("tasks/get");
  while (task.status === "working" || task.status === "input_required") {
    const interval = Number(task.pollIntervalMs ?? task.pollInterval) || 1000;
    await sleep(interval, undefined, { signal });
    task = await ask("tasks/get");
  }
  if (task.status === "failed") {
    const text = fieldsOf(task.error).message ?? task.statusMessage ?? "The tool's task failed";
    return { result: { content: [{ type: "text", text }], isError: true } };
  }
  if (task.status !== "completed") throw new Error("The tool's task was stopped on its way");
  return { result: task.result ? fieldsOf(task.result) : await ask("tasks/result") };
}

/** Adds what a reviewer changed to an answer about a task, once that holds the tool's result. */
export async function withTaskNotice(answer: Answer, outcome: Promise<Outcome>): Promise<Answer> {
  const task = answer.result;
  if (task?.content) return withNotice(answer, await outcome);
  if (!task?.result) return answer;
  const { result = {} } = withNotice({ result: fieldsOf(task.result) }, await outcome);
  return { result: { ...task, result } };
}
