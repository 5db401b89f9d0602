import type { Action, Facts } from "@/lib/gate/action";
import { callFor, idempotencyKeyOf, misfitOf, modesOf, type Connector } from "@/lib/gate/connector";
import { requestOf } from "@/lib/gate/http-request";
import { valueAt } from "@/lib/gate/path";
import type { Submission } from "@/lib/gate/propose";
import { Fault } from "@/lib/platform/fault";
import { describeAnswer, isOk, prepare } from "./exchange";

const largestFacts = 1024 * 1024;

export async function readFacts(connector: Connector, action: Action): Promise<Facts> {
  if (!connector.facts) return {};
  const answer = await (await prepare(connector, connector.facts, { ...action, facts: {} }))();
  const unread = (code: string, why: string): Fault =>
    new Fault(code, `The facts for ${action.type} could not be read. ${why}`);
  if (answer.status === 404)
    throw unread(
      "invalid_input",
      `${describeAnswer(connector, answer)} Check the target and the params.`,
    );
  if (!isOk(answer))
    throw unread(
      "destination_failed",
      `${describeAnswer(connector, answer)} Try again later, or tell an admin.`,
    );
  const facts = Object.entries(connector.facts.read).map(([name, path]) => {
    const value = valueAt(answer, path);
    if (value === undefined)
      throw unread("destination_failed", `The reply has no ${path}. Tell an admin.`);
    return [name, value] as const;
  });
  if (JSON.stringify(facts).length > largestFacts)
    throw unread("destination_failed", "They are over 1 MiB. Tell an admin.");
  return Object.fromEntries(facts);
}

/** A submission with the connector's word in place of the agent's, on the facts and the modes. */
export async function bind(connector: Connector, submission: Submission): Promise<Submission> {
  const { action } = submission;
  const misfit = misfitOf(connector, action);
  if (misfit) throw new Fault("invalid_input", misfit);
  const [facts, modes] = [await readFacts(connector, action), modesOf(connector)];
  for (const call of modes.flatMap((mode) => callFor(connector, mode) ?? [])) {
    const request = requestOf(connector, call, {
      ...action,
      facts,
      idempotencyKey: idempotencyKeyOf(""),
    });
    if ("problem" in request) throw new Fault("invalid_input", request.problem);
  }
  const writes = connector.run.method !== "GET";
  return { ...submission, facts, modes, writes, connectorId: connector.id };
}
